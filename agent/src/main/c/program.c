/* Starts the program that a plan names: a job's script, an interactive shell, or a task. */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static void enter_start_folder(void) {
    char *folder = value(plan, "folder"), *fallback = value(plan, "fallback_folder");
    if (chdir(folder) == 0) return;
    int error = errno;
    if (!fallback || chdir(fallback) != 0) {
        errno = error;
        give_up("enter", folder);
    }
    dprintf(STDERR_FILENO, "=>> PBS: cannot enter %s (%s); starting in %s\n", folder, strerror(error), fallback);
}

/* The variables are NAME=VALUE with blanks between, or NULL. */
void become_program(int in, int out, int err, char *more_variables) {
    char *cgroup = value(plan, "cgroup"), *program = value(plan, "program");
    setsid();
    if (cgroup && write(open(cgroup, O_WRONLY | O_CLOEXEC), "0", 1) != 1) give_up("join", cgroup);
    if (value(plan, "terminal") && ioctl(in, TIOCSCTTY, 0) != 0) give_up("take", "the terminal");
    dup2(in, STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    become_owner();
    enter_start_folder();
    environ = values(plan, "env");
    while (more_variables) putenv(strsep(&more_variables, " "));
    execvp(program, values(plan, "arg"));
    record("unrunnable cannot run %s: %s", program, strerror(errno));
    _exit(127);
}

int exit_status(int wait_status) {
    return WIFSIGNALED(wait_status) ? 256 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

/* Becomes readable when a child changes state. */
int watch_children(void) {
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    int fd = signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK);
    if (fd < 0) give_up("watch", "its children");
    return fd;
}

void forget_signals(int watch) {
    struct signalfd_siginfo pending;
    while (read(watch, &pending, sizeof pending) > 0) continue;
}
