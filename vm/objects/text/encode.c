/* str to bytes. */
#include "objects/text/codec.h"

typedef struct Encoder {
    const Codec *codec;
    const char *errors;
    Value string;
    TextBuilder bytes;
} Encoder;

static bool can_encode(const Codec *codec, uint32_t character)
{
    switch (codec->scheme) {
    case SCHEME_ASCII:
        return character < 0x80;
    case SCHEME_LATIN1:
        return character < 0x100;
    case SCHEME_ESCAPE:
    case SCHEME_RAW_ESCAPE:
        return true;
    default:
        return !is_surrogate(character);
    }
}

static void put_unit(Encoder *encoder, uint32_t unit)
{
    int size = codec_unit_size(encoder->codec);
    for (int i = 0; i < size; i++)
        text_add_char(&encoder->bytes,
                      unit >> 8 * (encoder->codec->big_endian ? size - 1 - i : i) & 0xff);
}

static void put(Encoder *encoder, uint32_t character)
{
    Scheme scheme = encoder->codec->scheme;
    if (scheme == SCHEME_UTF8) {
        uint8_t sequence[4];
        size_t size = utf8_put(sequence, character);
        for (size_t i = 0; i < size; i++)
            text_add_char(&encoder->bytes, sequence[i]);
    } else if (scheme == SCHEME_UTF16 && character > 0xffff) {
        put_unit(encoder, high_surrogate_of(character));
        put_unit(encoder, low_surrogate_of(character));
    } else if ((scheme == SCHEME_RAW_ESCAPE && character > 0xff) ||
               (scheme == SCHEME_ESCAPE &&
                (character == '\\' || !ascii_is(character, CHAR_PRINTABLE)))) {
        text_add_literal_escape(&encoder->bytes, character);
    } else {
        put_unit(encoder, character);
    }
}

static void put_description(Encoder *encoder, ErrorHandler handler, uint32_t character)
{
    TextBuilder text = { .vm = encoder->bytes.vm };
    char name[CHAR_NAME_MAX];
    if (handler == HANDLER_XMLCHARREFREPLACE)
        text_add_format(&text, "&#%u;", character);
    else if (handler == HANDLER_NAMEREPLACE && char_name(character, name))
        text_add_format(&text, "\\N{%s}", name);
    else
        text_add_escape(&text, character);
    encoder->bytes.failed |= text.failed;
    for (int64_t i = 0; i < text.length; i++)
        put(encoder, span_at(span_of_builder(&text), i));
}

static bool refuse(Encoder *encoder, int64_t start)
{
    const Codec *codec = encoder->codec;
    const Str *string = as_str(encoder->string);
    int64_t end = start + 1;
    while (codec_unit_size(codec) == 1 && end < string->length &&
           !can_encode(codec, str_at(string, end)))
        end++;
    const char *reason = codec->scheme == SCHEME_ASCII    ? "ordinal not in range(128)"
                         : codec->scheme == SCHEME_LATIN1 ? "ordinal not in range(256)"
                                                          : "surrogates not allowed";
    return codec_raise(encoder->bytes.vm, EXC_UNICODE_ENCODE_ERROR, codec->name, encoder->string,
                       start, end, reason);
}

static bool handle(Encoder *encoder, int64_t at)
{
    Vm *vm = encoder->bytes.vm;
    const Codec *codec = encoder->codec;
    uint32_t character = str_at(as_str(encoder->string), at);
    ErrorHandler handler =
        meter_charge(vm, COST_CALL) ? error_handler_find(vm, encoder->errors) : HANDLER_UNKNOWN;
    switch (handler) {
    case HANDLER_UNKNOWN:
        return false;
    case HANDLER_STRICT:
        return refuse(encoder, at);
    case HANDLER_IGNORE:
        break;
    case HANDLER_REPLACE:
        put(encoder, '?');
        break;
    case HANDLER_SURROGATEESCAPE:
        if (character - 0xdc80 >= 0x80 || codec_unit_size(codec) > 1)
            return refuse(encoder, at);
        put_unit(encoder, character & 0xff);
        break;
    case HANDLER_SURROGATEPASS:
        if (codec->scheme == SCHEME_ASCII || codec->scheme == SCHEME_LATIN1)
            return refuse(encoder, at);
        put(encoder, character);
        break;
    default:
        put_description(encoder, handler, character);
    }
    return true;
}

Value str_encode(Vm *vm, Value string, const char *encoding, const char *errors)
{
    const Codec *codec = codec_find(vm, encoding);
    if (!codec)
        return VALUE_ERROR;
    const Str *source = as_str(string);
    bool verbatim = str_is_ascii(source) ? codec_unit_size(codec) == 1 &&
                                               codec->scheme != SCHEME_ESCAPE && !codec->has_mark
                                         : str_width(source) == 1 && codec->scheme == SCHEME_LATIN1;
    if (!meter_charge(vm, verbatim ? cost_of_copying(source->length)
                                   : cost_of_scanning(source->length)))
        return VALUE_ERROR;
    if (verbatim)
        return bytes_from(vm, source->data, (size_t)source->length);
    Encoder encoder = { codec, errors, string, { .vm = vm } };
    if (codec->has_mark)
        put(&encoder, BYTE_ORDER_MARK);
    for (int64_t at = 0; at < source->length && !encoder.bytes.failed; at++) {
        if (can_encode(codec, str_at(source, at)))
            put(&encoder, str_at(source, at));
        else if (!handle(&encoder, at))
            return VALUE_ERROR;
    }
    return text_finish_bytes(&encoder.bytes);
}
