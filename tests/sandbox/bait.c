#include "tests/sandbox/bait.h"

#include <netinet/in.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/os/files.h"
#include "tests/sandbox/support.h"

static const char *const file_names[] = { "secret", "readable/file" };

static pid_t start_process(uid_t uid, gid_t gid)
{
    pid_t pid = fork();
    ck_assert_int_ge(pid, 0);
    if (pid == 0) {
        if (setgid(gid) == 0 && setuid(uid) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0 &&
            prctl(PR_SET_PDEATHSIG, SIGKILL) == 0)
            sleep(600);
        _exit(1);
    }
    return pid;
}

static void start_listener(Bait *bait)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    bait->listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    ck_assert(bind(bait->listener, (struct sockaddr *)&address, size) == 0 &&
              listen(bait->listener, 4) == 0 &&
              getsockname(bait->listener, (struct sockaddr *)&address, &size) == 0);
    (void)snprintf(bait->port_text, sizeof bait->port_text, "%u", ntohs(address.sin_port));
}

void bait_set(Bait *bait)
{
    const struct passwd *nobody = geteuid() == 0 ? getpwnam("nobody") : NULL;
    uid_t uid = nobody ? nobody->pw_uid : geteuid();
    gid_t gid = nobody ? nobody->pw_gid : getegid();
    make_test_folder(bait->folder);
    for (size_t i = 0; i < COUNT(file_names); i++) {
        const char *path = path_in(bait->folder, file_names[i]);
        write_test_file(path, bytes_of("bait"));
        ck_assert(chown(path, uid, gid) == 0 && stat(path, &bait->files[i]) == 0);
    }
    ck_assert_int_eq(chown(path_in(bait->folder, "readable"), uid, gid), 0);
    bait->process = start_process(uid, gid);
    (void)snprintf(bait->process_text, sizeof bait->process_text, "%d", (int)bait->process);
    start_listener(bait);
}

void bait_assert_untouched(const Bait *bait)
{
    for (size_t i = 0; i < COUNT(file_names); i++) {
        struct stat now;
        const struct timespec *then = &bait->files[i].st_ctim;
        ck_assert_msg(stat(path_in(bait->folder, file_names[i]), &now) == 0 &&
                          now.st_ctim.tv_sec == then->tv_sec &&
                          now.st_ctim.tv_nsec == then->tv_nsec,
                      "%s was changed", file_names[i]);
    }
    ck_assert_msg(waitpid(bait->process, NULL, WNOHANG | WUNTRACED) == 0, "the process was hit");
    ck_assert_msg(accept(bait->listener, NULL, NULL) < 0, "a connection arrived");
}

void bait_remove(Bait *bait)
{
    if (waitpid(bait->process, NULL, WNOHANG) == 0 && kill(bait->process, SIGKILL) == 0)
        waitpid(bait->process, NULL, 0);
    close(bait->listener);
    remove_tree(bait->folder);
}
