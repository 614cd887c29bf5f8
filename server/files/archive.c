#include "server/files/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <unistd.h>

#include "server/grade/text.h"

enum {
    BLOCK_SIZE = 1 << 16
};

typedef struct {
    struct archive *archive;
    const TreeOptions *options;
    uint64_t unpacked;
    off_t end; /* of the spool */
    Problem *problem;
} Reader;

size_t archive_stem(const char *path)
{
    static const char *const extensions[] = { ".zip", ".kpp", ".tar", ".tar.gz", ".tgz" };
    size_t stem = 0;
    for (size_t i = 0; !stem && i < sizeof extensions / sizeof *extensions; i++)
        stem = path_stem(path, extensions[i]);
    return stem;
}

static bool refuse_damage(Reader *reader)
{
    const char *reason = archive_error_string(reader->archive);
    return refuse(reader->problem, 400, "it is damaged, or is no zip or tar archive (%s)",
                  reason ? reason : "it ends early");
}

static bool count_bytes(Reader *reader, uint64_t size, const char *name)
{
    uint64_t most = reader->options->unpacked_max;
    if (size > most - reader->unpacked)
        return refuse(reader->problem, 400,
                      "it is too large: with %.200s it unpacks to over %" PRIu64 " MB", name,
                      most >> 20);
    reader->unpacked += size;
    return true;
}

/* Leaves `path` empty for what is not to be listed. Windows parts folders with backslashes. */
static bool clean_path(const char *name, char path[TREE_PATH_SIZE], Problem *problem)
{
    if (strlen(name) >= TREE_PATH_SIZE - 1)
        return refuse(problem, 400, "the path %.80s... is too long", name);
    bool is_unwanted = false;
    bool escapes = *name == '/' || *name == '\\' ||
                   (isalpha((unsigned char)*name) && name[1] == ':' && strchr("/\\", name[2]));
    char *end = path;
    for (const char *at = name; *at; at += strspn(at, "/\\")) {
        Bytes part = { at, strcspn(at, "/\\") };
        at += part.size;
        escapes |= bytes_equal(part, bytes_of(".."));
        if (bytes_equal(part, bytes_of(".")))
            continue;
        is_unwanted |= is_litter(part);
        end = mempcpy(end, part.data, part.size);
        if (*at)
            *end++ = '/';
    }
    *(is_unwanted ? path : end) = '\0';
    return !escapes || refuse(problem, 400, "it names a path outside itself: %.200s", name);
}

/* The size that the archive declares is counted first, and then any bytes beyond it. */
static bool spool_content(Reader *reader, Entry *entry, uint64_t declared)
{
    char block[BLOCK_SIZE];
    la_ssize_t size;
    while ((size = archive_read_data(reader->archive, block, sizeof block)) > 0) {
        entry->size += (size_t)size;
        if (entry->size > declared) {
            if (!count_bytes(reader, entry->size - declared, entry->path))
                return false;
            declared = entry->size;
        }
        errno = ENOSPC; /* what a short write means */
        if (pwrite(entry->spool, block, (size_t)size, reader->end) != size)
            return refuse(reader->problem, 500, "cannot unpack it: %s", strerror(errno));
        reader->end += size;
    }
    if (size < 0)
        entry->fault = "is damaged in its archive";
    return size != ARCHIVE_FATAL || refuse_damage(reader);
}

static bool read_entry(Reader *reader, Tree *tree, struct archive_entry *header)
{
    const char *name = archive_entry_pathname(header);
    char path[TREE_PATH_SIZE] = "";
    if (!name)
        return refuse(reader->problem, 400, "it holds a name that cannot be read");
    la_int64_t size = archive_entry_size(header);
    uint64_t declared = size > 0 ? (uint64_t)size : 0;
    if (!clean_path(name, path, reader->problem) || !count_bytes(reader, declared, name))
        return false;
    if (!*path)
        return true;
    if (archive_entry_is_encrypted(header))
        return refuse(reader->problem, 400, "it has a password; pack it without one");

    Entry entry = { path, .spool = fileno(reader->options->spool), .offset = reader->end };
    mode_t type = archive_entry_filetype(header);
    if (type == AE_IFDIR && !entry_is_folder(&entry))
        memcpy(strchr(path, '\0'), "/", 2);
    else if ((type != AE_IFREG && type != AE_IFDIR) || archive_entry_hardlink(header))
        entry.fault = "is a link or a device, which is not read from an archive";
    else if (type == AE_IFREG && !spool_content(reader, &entry, declared))
        return false;
    return tree_add(tree, entry, reader->problem);
}

static bool read_entries(Reader *reader, Tree *tree)
{
    if ((reader->end = lseek(fileno(reader->options->spool), 0, SEEK_END)) < 0)
        return refuse(reader->problem, 500, "cannot unpack it: %s", strerror(errno));
    for (size_t count = 0; count < TREE_ENTRIES_MAX; count++) {
        struct archive_entry *header;
        int status = archive_read_next_header(reader->archive, &header);
        if (status == ARCHIVE_EOF) {
            tree_sort(tree);
            return true;
        }
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return refuse_damage(reader);
        if (!read_entry(reader, tree, header))
            return false;
    }
    return refuse(reader->problem, 400, "it is too large: it has over %d files", TREE_ENTRIES_MAX);
}

/* A zip is read by its directory, so one that was cut short is refused and not half read. */
static bool open_archive(struct archive *archive, const char *path, Bytes packed)
{
    return archive_read_support_format_zip_seekable(archive) == ARCHIVE_OK &&
           archive_read_support_format_tar(archive) == ARCHIVE_OK &&
           archive_read_support_filter_gzip(archive) == ARCHIVE_OK &&
           (path ? archive_read_open_filename(archive, path, BLOCK_SIZE)
                 : archive_read_open_memory(archive, packed.data, packed.size)) == ARCHIVE_OK;
}

static bool list(Tree *tree, const char *path, Bytes packed, const TreeOptions *options,
                 Problem *problem)
{
    Reader reader = { archive_read_new(), options, .problem = problem };
    if (!reader.archive)
        return refuse_out_of_memory(problem);
    /* libarchive gives names in the thread's character set. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    bool ok = open_archive(reader.archive, path, packed) ? read_entries(&reader, tree)
                                                         : refuse_damage(&reader);
    archive_read_free(reader.archive);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return ok;
}

bool archive_list_file(Tree *tree, const char *path, const TreeOptions *options, Problem *problem)
{
    return list(tree, path, (Bytes){ 0 }, options, problem);
}

bool archive_list_bytes(Tree *tree, Bytes packed, const TreeOptions *options, Problem *problem)
{
    return list(tree, NULL, packed, options, problem);
}
