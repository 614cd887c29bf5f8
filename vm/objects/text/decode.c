/* bytes to str. */
#include "objects/text/codec.h"

typedef struct Decoder {
    Codec codec;
    const char *errors;
    const uint8_t *data;
    int64_t size, at;
    bool warned;
    TextBuilder text;
} Decoder;

/* What stands at the decoder's place: a character, or the reason why `size` bytes are not one. */
typedef struct Reading {
    int64_t size;
    uint32_t character;
    const char *fault;
} Reading;

enum {
    NO_CHARACTER = UNICODE_MAX + 1
};

static const char unexpected_end[] = "unexpected end of data";

static Reading fault(int64_t size, const char *reason)
{
    return (Reading){ size, NO_CHARACTER, reason };
}

static Reading read_utf8(const uint8_t *data, int64_t left, bool surrogates)
{
    uint32_t lead = data[0];
    if (lead < 0x80)
        return (Reading){ 1, lead };
    if (lead < 0xc2 || lead > 0xf4)
        return fault(1, "invalid start byte");
    int size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    /* The second byte's range rules out overlong forms, surrogates and what is beyond Unicode. */
    uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xed && !surrogates ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    uint32_t character = lead & 0x7fU >> size;
    for (int i = 1; i < size; i++, low = 0x80, high = 0xbf) {
        if (i == left)
            return fault(i, unexpected_end);
        if (data[i] < low || data[i] > high)
            return fault(i, "invalid continuation byte");
        character = character << 6 | (data[i] & 0x3f);
    }
    return (Reading){ size, character };
}

static uint32_t unit_at(const Codec *codec, const uint8_t *data)
{
    uint32_t unit = 0;
    for (int i = 0, size = codec_unit_size(codec); i < size; i++)
        unit = unit << 8 | data[codec->big_endian ? i : size - 1 - i];
    return unit;
}

static Reading read_units(const Codec *codec, const uint8_t *data, int64_t left, bool surrogates)
{
    int size = codec_unit_size(codec);
    if (left < size)
        return fault(left, "truncated data");
    uint32_t unit = unit_at(codec, data);
    if (unit > UNICODE_MAX)
        return fault(size, "code point not in range(0x110000)");
    if (!is_surrogate(unit) || surrogates)
        return (Reading){ size, unit };
    if (size == 4)
        return fault(size, "code point in surrogate code point range(0xd800, 0xe000)");
    if (unit >= 0xdc00)
        return fault(size, "illegal encoding");
    if (left < 4)
        return fault(left, unexpected_end);
    uint32_t low = unit_at(codec, data + 2);
    return low - 0xdc00 < 0x400 ? (Reading){ 4, surrogates_join(unit, low) }
                                : fault(2, "illegal UTF-16 surrogate");
}

static Reading read_hex_escape(const uint8_t *data, int64_t left, bool raw)
{
    int size = data[1] == 'x' ? 4 : data[1] == 'u' ? 6 : 10;
    uint32_t character = 0;
    for (int i = 2; i < size; i++) {
        if (i == left || hex_digit_value(data[i]) < 0)
            return fault(i, size == 4   ? "truncated \\xXX escape"
                            : size == 6 ? "truncated \\uXXXX escape"
                                        : "truncated \\UXXXXXXXX escape");
        character = character << 4 | (uint32_t)hex_digit_value(data[i]);
    }
    if (character > UNICODE_MAX)
        return fault(size, raw ? "\\Uxxxxxxxx out of range" : "illegal Unicode character");
    return (Reading){ size, character };
}

static Reading read_named_escape(const uint8_t *data, int64_t left)
{
    static const char malformed[] = "malformed \\N character escape";
    if (left < 3 || data[2] != '{')
        return fault(2, malformed);
    const uint8_t *end = memchr(data, '}', (size_t)left);
    if (!end || end == data + 3)
        return fault(end ? 3 : left, malformed);
    uint32_t character = NO_CHARACTER;
    if (!char_by_name((const char *)data + 3, (size_t)(end - data - 3), &character))
        return fault(end - data + 1, "unknown Unicode character name");
    return (Reading){ end - data + 1, character };
}

static void warn_of_escape(Decoder *decoder, const uint8_t *data, bool octal)
{
    Vm *vm = decoder->text.vm;
    if (!decoder->warned &&
        !(octal ? vm_warn(vm, EXC_DEPRECATION_WARNING, "invalid octal escape sequence '%.4s'", data)
                : vm_warn(vm, EXC_DEPRECATION_WARNING, "invalid escape sequence '\\%c'",
                          (uint32_t)data[1])))
        decoder->text.failed = true;
    decoder->warned = true;
}

static Reading read_escape(Decoder *decoder, const uint8_t *data, int64_t left)
{
    static const char letters[] = "\\'\"abfnrtv", meanings[] = "\\'\"\a\b\f\n\r\t\v";
    bool raw = decoder->codec.scheme == SCHEME_RAW_ESCAPE;
    if (data[0] != '\\' || (raw && left == 1))
        return (Reading){ 1, data[0] };
    if (left == 1)
        return fault(1, "\\ at end of string");
    if (data[1] == 'u' || data[1] == 'U' || (data[1] == 'x' && !raw))
        return read_hex_escape(data, left, raw);
    if (!raw) {
        const char *letter = memchr(letters, data[1], sizeof letters - 1);
        if (letter || data[1] == '\n')
            return (Reading){ 2, letter ? (uint32_t)meanings[letter - letters] : NO_CHARACTER };
        if (data[1] == 'N')
            return read_named_escape(data, left);
        Reading octal = { 1, 0 };
        for (; octal.size < 4 && octal.size < left && (data[octal.size] & ~7) == '0'; octal.size++)
            octal.character = octal.character << 3 | (data[octal.size] & 7);
        if (octal.size == 1 || octal.character > 0xff)
            warn_of_escape(decoder, data, octal.size > 1);
        if (octal.size > 1)
            return octal;
    }
    text_add_char(&decoder->text, '\\');
    return (Reading){ 2, data[1] };
}

static inline Reading read_next(Decoder *decoder, bool surrogates)
{
    const uint8_t *data = decoder->data + decoder->at;
    int64_t left = decoder->size - decoder->at;
    switch (decoder->codec.scheme) {
    case SCHEME_UTF8:
        return read_utf8(data, left, surrogates);
    case SCHEME_UTF16:
    case SCHEME_UTF32:
        return read_units(&decoder->codec, data, left, surrogates);
    case SCHEME_ASCII:
        return data[0] < 0x80 ? (Reading){ 1, data[0] } : fault(1, "ordinal not in range(128)");
    default:
        return read_escape(decoder, data, left);
    }
}

/* Turns a faulty reading into what the error handler puts in its place. */
static bool handle(Decoder *decoder, Reading *reading)
{
    Vm *vm = decoder->text.vm;
    const uint8_t *data = decoder->data + decoder->at;
    switch (meter_charge(vm, COST_CALL) ? error_handler_find(vm, decoder->errors)
                                        : HANDLER_UNKNOWN) {
    case HANDLER_UNKNOWN:
        return false;
    case HANDLER_IGNORE:
        return true;
    case HANDLER_REPLACE:
        reading->character = 0xfffd;
        return true;
    case HANDLER_BACKSLASHREPLACE:
        for (int64_t i = 0; i < reading->size; i++)
            text_add_escape(&decoder->text, data[i]);
        return true;
    case HANDLER_SURROGATEESCAPE: {
        int64_t count = 0;
        for (; count < reading->size && count < 4 && data[count] >= 0x80; count++)
            text_add_char(&decoder->text, 0xdc00 + data[count]);
        if (count == 0)
            break;
        reading->size = count;
        return true;
    }
    case HANDLER_SURROGATEPASS: {
        Reading lenient = read_next(decoder, true);
        if (lenient.fault)
            break;
        *reading = lenient;
        return true;
    }
    case HANDLER_STRICT:
        break;
    default:
        vm_raise(vm, EXC_TYPE_ERROR,
                 "don't know how to handle UnicodeDecodeError in error callback");
        return false;
    }
    return codec_raise(vm, EXC_UNICODE_DECODE_ERROR, decoder->codec.name,
                       bytes_from(vm, decoder->data, (size_t)decoder->size), decoder->at,
                       decoder->at + reading->size, reading->fault);
}

static void take_mark(Decoder *decoder)
{
    Codec *codec = &decoder->codec;
    int size = codec_unit_size(codec);
    if (codec->scheme == SCHEME_UTF8) {
        if (decoder->size >= 3 && memcmp(decoder->data, "\xef\xbb\xbf", 3) == 0) {
            decoder->data += 3;
            decoder->size -= 3;
        }
        return;
    }
    if (decoder->size >= size) {
        codec->big_endian = unit_at(&(Codec){ .scheme = codec->scheme, .big_endian = true },
                                    decoder->data) == BYTE_ORDER_MARK;
        if (unit_at(codec, decoder->data) == BYTE_ORDER_MARK)
            decoder->at = size;
    }
    if (size == 2)
        codec->name = codec->big_endian ? "utf-16-be" : "utf-16-le";
    else
        codec->name = codec->big_endian ? "utf-32-be" : "utf-32-le";
}

Value str_decode(Vm *vm, const uint8_t *data, size_t size, const char *encoding, const char *errors)
{
    if (size == 0)
        return vm->empty_str;
    const Codec *codec = codec_find(vm, encoding);
    Span bytes = { data, (int64_t)size, 1 };
    if (!codec || !meter_charge(vm, cost_of_scanning(bytes.length)))
        return VALUE_ERROR;
    if (codec->scheme == SCHEME_LATIN1)
        return str_from_span(vm, bytes);
    if ((codec->scheme == SCHEME_UTF8 || codec->scheme == SCHEME_ASCII) &&
        span_widest(bytes) < 0x80)
        return str_from_ascii(vm, (const char *)data, size);
    Decoder decoder = { *codec, errors, data, bytes.length, .text.vm = vm };
    if (codec->has_mark)
        take_mark(&decoder);
    while (decoder.at < decoder.size && !decoder.text.failed) {
        Reading reading = read_next(&decoder, false);
        if (reading.fault && !handle(&decoder, &reading))
            return VALUE_ERROR;
        if (reading.character != NO_CHARACTER)
            text_add_char(&decoder.text, reading.character);
        decoder.at += reading.size;
    }
    return text_finish(&decoder.text);
}
