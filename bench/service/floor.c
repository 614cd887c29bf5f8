/* bench/service/floor.c - the least that one sandboxed process a request can cost.
 * A bare HTTP server on loopback with 1 MB of heap. For each request it forks; the child loads a
 * seccomp filter, prints a line to a pipe and exits. It prints its port, and runs until its
 * standard input ends. */
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/worker/seccomp.h"

enum {
    HEAP_BYTES = 1 << 20
};

static Filters filters;
static char *volatile heap;

/* The size of the child's output; 0 or less after a failure. */
static ssize_t run_child(char *output, size_t capacity)
{
    int ends[2], status = -1;
    if (pipe(ends) != 0)
        return -1;
    pid_t pid = _Fork();
    if (pid == 0)
        _exit(!filter_load(&filters.worker) || write(ends[1], "hello\n", 6) != 6);
    close(ends[1]);
    bool ran = pid > 0 && waitpid(pid, &status, 0) == pid && status == 0;
    ssize_t size = ran ? read(ends[0], output, capacity) : -1;
    close(ends[0]);
    return size;
}

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **request)
{
    (void)context, (void)url, (void)method, (void)version, (void)body;
    if (!*request || *body_size) {
        *request = connection;
        *body_size = 0;
        return MHD_YES;
    }
    char output[64];
    ssize_t size = run_child(output, sizeof output);
    struct MHD_Response *response =
        size > 0 ? MHD_create_response_from_buffer((size_t)size, output, MHD_RESPMEM_MUST_COPY)
                 : NULL;
    if (!response)
        return MHD_NO;
    enum MHD_Result queued = MHD_queue_response(connection, MHD_HTTP_OK, response);
    MHD_destroy_response(response);
    return queued;
}

int main(void)
{
    static const SyscallRule rules[] = { { "write", ALLOW }, { "exit_group", ALLOW } };
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    if (filters_compile(&(SyscallPolicy){ rules, 2, KILL }, &filters) != 0 ||
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || !(heap = malloc(HEAP_BYTES)))
        return EXIT_FAILURE;
    memset(heap, 1, HEAP_BYTES);
    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, 0, NULL,
                         NULL, answer, NULL, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_END);
    if (!daemon ||
        printf("%u\n", MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port) < 0 ||
        fflush(stdout) != 0)
        return EXIT_FAILURE;
    while (getchar() != EOF)
        continue;
    MHD_stop_daemon(daemon);
    return EXIT_SUCCESS;
}
