/* The encodings and error handlers that this VM has. Any other encoding is unsupported. */
#pragma once
#include "objects/text/unicode.h"

typedef enum Scheme {
    SCHEME_UTF8,
    SCHEME_UTF16,
    SCHEME_UTF32,
    SCHEME_ASCII,
    SCHEME_LATIN1,
    SCHEME_ESCAPE,
    SCHEME_RAW_ESCAPE,
} Scheme;

typedef struct Codec {
    const char *name;      /* as errors give it */
    const char *spellings; /* in lower case with "_" for punctuation, each between spaces */
    Scheme scheme;
    bool big_endian;
    bool has_mark; /* the text begins with a byte order mark */
} Codec;

typedef enum ErrorHandler {
    HANDLER_STRICT,
    HANDLER_IGNORE,
    HANDLER_REPLACE,
    HANDLER_BACKSLASHREPLACE,
    HANDLER_XMLCHARREFREPLACE,
    HANDLER_NAMEREPLACE,
    HANDLER_SURROGATEESCAPE,
    HANDLER_SURROGATEPASS,
    HANDLER_UNKNOWN /* with LookupError raised */
} ErrorHandler;

enum {
    BYTE_ORDER_MARK = 0xfeff
};

/* NULL names UTF-8. Returns NULL after an error. */
MUST_USE const Codec *codec_find(Vm *vm, const char *encoding);
/* NULL names "strict". */
MUST_USE ErrorHandler error_handler_find(Vm *vm, const char *errors);
/* Raises UnicodeEncodeError or UnicodeDecodeError, and returns false. */
bool codec_raise(Vm *vm, TypeId type, const char *encoding, Value object, int64_t start,
                 int64_t end, const char *reason);

/* The bytes of one code unit. */
static inline int codec_unit_size(const Codec *codec)
{
    return codec->scheme == SCHEME_UTF32 ? 4 : codec->scheme == SCHEME_UTF16 ? 2 : 1;
}
