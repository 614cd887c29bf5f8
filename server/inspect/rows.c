#include "server/inspect/rows.h"

#include <unictype.h>
#include <unistr.h>

void write_for_terminal(FILE *out, Bytes text)
{
    for (size_t at = 0; at < text.size;) {
        ucs4_t character;
        size_t size =
            (size_t)u8_mbtouc(&character, (const uint8_t *)text.data + at, text.size - at);
        if (character == 0xFFFD || (character != '\t' && uc_is_cntrl(character)))
            fputs("\xEF\xBF\xBD", out);
        else
            fwrite(text.data + at, 1, size, out);
        at += size;
    }
}
