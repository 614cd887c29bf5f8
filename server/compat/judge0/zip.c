#include "server/compat/judge0/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>

enum {
    ENTRIES_MAX = 4096,
    EMPTY_ARCHIVE_SIZE = 22,
};

typedef struct {
    struct archive *archive;
    char *buffer; /* of most_each + 1 bytes */
    size_t most_each, room;
} Unpacking;

static bool refuse_damaged(struct archive *archive, Problem *problem)
{
    const char *reason = archive_error_string(archive);
    return refuse(problem, 400, "is not a zip archive that can be read: %s",
                  reason ? reason : "it is damaged");
}

static bool read_content(Unpacking *from, const char *name, size_t *size, Problem *problem)
{
    la_ssize_t count = 1;
    for (*size = 0; count > 0 && *size <= from->most_each; *size += (size_t)count) {
        count = archive_read_data(from->archive, from->buffer + *size, from->most_each + 1 - *size);
        if (count < 0)
            return refuse_damaged(from->archive, problem);
    }
    if (*size > from->most_each)
        return refuse(problem, 400, "%.100s unpacks to over %zu kB", name, from->most_each / 1024);
    if (*size > from->room)
        return refuse(problem, 400, "unpacks to more than server.max_body_mb");
    from->room -= *size;
    return true;
}

static bool add_entry(Unpacking *from, struct archive_entry *entry, json_t *files, Problem *problem)
{
    const char *name = archive_entry_pathname(entry);
    if (!name)
        return refuse_damaged(from->archive, problem);
    if (archive_entry_filetype(entry) == AE_IFDIR)
        return true;
    if (archive_entry_filetype(entry) != AE_IFREG)
        return refuse(problem, 400, "%.100s is not a plain file", name);
    while (strncmp(name, "./", 2) == 0)
        name += 2;
    size_t size;
    return read_content(from, name, &size, problem) &&
           (json_object_get(files, name) ||
            json_object_set_new_nocheck(files, name, json_stringn_nocheck(from->buffer, size)) ==
                0 ||
            refuse_out_of_memory(problem));
}

static bool add_entries(Unpacking *from, Bytes zip, json_t *files, Problem *problem)
{
    if (zip.size == EMPTY_ARCHIVE_SIZE && memcmp(zip.data, "PK\5\6", 4) == 0)
        return true; /* libarchive does not know it for a zip. */
    /* Read by its directory, an archive that was cut short is refused and not half unpacked. */
    if (archive_read_support_format_zip_seekable(from->archive) != ARCHIVE_OK ||
        archive_read_open_memory(from->archive, zip.data, zip.size) != ARCHIVE_OK)
        return refuse_damaged(from->archive, problem);
    for (int count = 0; count <= ENTRIES_MAX; count++) {
        struct archive_entry *entry;
        int status = archive_read_next_header(from->archive, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN)
            return refuse_damaged(from->archive, problem);
        if (!add_entry(from, entry, files, problem))
            return false;
    }
    return refuse(problem, 400, "has over %d entries", ENTRIES_MAX);
}

bool zip_unpack(Bytes zip, size_t most_each, size_t most_in_all, json_t *files, Problem *problem)
{
    /* libarchive gives names in the thread's encoding, and none at all if that cannot hold them. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    Unpacking from = { archive_read_new(), malloc(most_each + 1), most_each, most_in_all };
    bool unpacked = from.archive && from.buffer ? add_entries(&from, zip, files, problem)
                                                : refuse_out_of_memory(problem);
    archive_read_free(from.archive);
    free(from.buffer);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return unpacked;
}
