#include "sandbox/result.h"

#include <stdlib.h>

#include "sandbox/os/files.h"
#include "sandbox/pool/storage.h"

struct ResultBlock {
    ResultBlock *next;
    max_align_t data[];
};

const char *run_status_name(RunStatus status)
{
    static const char *const names[] = {
#define X(id, name) [id] = (name),
        RUN_STATUSES(X)
#undef X
    };
    return names[status];
}

void *result_allocate(RunResult *result, size_t size)
{
    ResultBlock *block = size < SIZE_MAX / 2 ? malloc(sizeof *block + size) : NULL;
    if (!block)
        return NULL;
    block->next = result->blocks;
    result->blocks = block;
    return block->data;
}

bool result_read(RunResult *result, int fd, size_t offset, size_t size, Bytes *bytes)
{
    *bytes = (Bytes){ "", 0 };
    if (size == 0)
        return true;
    char *data = result_allocate(result, size);
    if (!data || !read_at(fd, data, size, (off_t)offset))
        return false;
    *bytes = (Bytes){ data, size };
    return true;
}

bool result_add_file(RunResult *result, const Job *job, size_t index, Bytes content)
{
    if (!result->files)
        result->files = result_allocate(result, job->collect_count * sizeof *result->files);
    size_t name_size = strlen(job->collect[index]) + 1;
    char *name = result_allocate(result, name_size);
    if (!result->files || !name)
        return false;
    memcpy(name, job->collect[index], name_size);
    result->files[result->file_count++] = (NamedFile){ name, content };
    return true;
}

void result_reset(RunResult *result)
{
    while (result->blocks) {
        ResultBlock *block = result->blocks;
        result->blocks = block->next;
        free(block);
    }
    *result = (RunResult){ .exit_code = -1, .out = { "" }, .err = { "" }, .fallback = { "" } };
}

void result_free(RunResult *result)
{
    if (result)
        result_reset(result);
    free(result);
}
