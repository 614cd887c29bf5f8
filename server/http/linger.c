#include "server/http/linger.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/base/clock.h"

enum {
    SOCKETS_MAX = 64,
    LINGER_MS = 10000,
    TICK_MS = 500,
};

struct Linger {
    pthread_t thread;
    int pipe[2]; /* carries new descriptors to the thread; closing it stops the thread */
};

static bool discard_input(int socket)
{
    ssize_t count = recv(socket, NULL, 1 << 20, MSG_TRUNC | MSG_DONTWAIT);
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

static void *drain(void *context)
{
    const Linger *linger = context;
    struct pollfd watched[SOCKETS_MAX + 1] = { { linger->pipe[0], POLLIN } };
    int64_t deadlines[SOCKETS_MAX + 1];
    nfds_t count = 1;
    for (bool stopping = false; !stopping;) {
        if (poll(watched, count, count > 1 ? TICK_MS : -1) < 0)
            continue;
        int64_t now = clock_steady_ms();
        int added = -1;
        stopping = watched[0].revents && read(watched[0].fd, &added, sizeof added) <= 0;
        for (nfds_t i = count - 1; i > 0; i--) {
            if (stopping || now > deadlines[i] ||
                (watched[i].revents && !discard_input(watched[i].fd))) {
                close(watched[i].fd);
                watched[i] = watched[--count];
                deadlines[i] = deadlines[count];
            }
        }
        if (added >= 0 && count > SOCKETS_MAX) {
            close(added);
        } else if (added >= 0) {
            watched[count] = (struct pollfd){ added, POLLIN };
            deadlines[count++] = now + LINGER_MS;
        }
    }
    return NULL;
}

Linger *linger_start(void)
{
    Linger *linger = malloc(sizeof *linger);
    if (linger && pipe2(linger->pipe, O_CLOEXEC | O_NONBLOCK) == 0) {
        if (pthread_create(&linger->thread, NULL, drain, linger) == 0)
            return linger;
        close(linger->pipe[0]);
        close(linger->pipe[1]);
    }
    free(linger);
    return NULL;
}

void linger_stop(Linger *linger)
{
    if (!linger)
        return;
    close(linger->pipe[1]);
    pthread_join(linger->thread, NULL);
    close(linger->pipe[0]);
    free(linger);
}

void linger_add(Linger *linger, int socket)
{
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy >= 0 && write(linger->pipe[1], &copy, sizeof copy) < 0)
        close(copy);
}
