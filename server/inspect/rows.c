#include "server/inspect/rows.h"

#include <unictype.h>
#include <unistr.h>

Bytes next_line(Bytes *text)
{
    Bytes line = { text->data, 0 };
    while (line.size < text->size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    size_t taken = line.size + (line.size < text->size);
    taken += taken < text->size && line.data[line.size] == '\r' && line.data[taken] == '\n';
    *text = (Bytes){ text->data + taken, text->size - taken };
    return line;
}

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
