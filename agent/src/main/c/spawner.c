/*
 * The agent starts this program once, in the spool's runs folder. It forks a shepherd for each run, which is much
 * cheaper than starting a program from Java, and ends when the agent does.
 *
 * Requests are "VERB RUN PID", padded to a fixed size so that a pipe never splits one:
 *   run     create and lock the record, then run the job
 *   finish  lock the record, then deliver the job's files
 *   look    wake the shepherd PID, unless that is 0
 *   end     as look, and have it end the job: the one order that must get through when the disk is full
 * "run" and "finish" are answered with "RUN taken", and the others with "RUN busy" or "RUN idle", by the lock.
 * Shepherds send "look" too, through a named pipe, which is how they reach an agent that did not start them.
 */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LOCK_TRIES = 150, LOCK_PAUSE_MICROSECONDS = 20000 };

static int spool_lock;

static _Noreturn void serve_run(void (*task)(void)) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    close(spool_lock);
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = 0; fd <= STDERR_FILENO; fd++) dup2(nothing, fd);
    close(nothing);
    plan = read_words(".plan");
    task();
    flock(record_fd, LOCK_UN);
    alert_agent();
    _exit(0);
}

/* The child inherits the lock, so at no moment does a live run look lost. */
static void spawn(void (*task)(void), int flags) {
    record_fd = open_run_file("", O_WRONLY | O_APPEND | flags);
    bool locked = record_fd >= 0 && flock(record_fd, LOCK_EX | LOCK_NB) == 0;
    pid_t child = locked ? fork() : -1;
    if (child == 0) serve_run(task);
    if (child < 0 && locked) record("failed cannot start a shepherd: %s", strerror(errno));
    if (child < 0) alert_agent();
    close(record_fd);
    dprintf(STDOUT_FILENO, "%s taken\n", run_name);
}

static void look(pid_t shepherd, int waker) {
    int fd = open_run_file("", O_RDONLY);
    bool busy = fd < 0 ? errno != ENOENT : flock(fd, LOCK_EX | LOCK_NB) != 0;
    close(fd);
    if (busy && shepherd > 0) kill(shepherd, waker);
    dprintf(STDOUT_FILENO, "%s %s\n", run_name, busy ? "busy" : "idle");
}

static bool answer(int fd) {
    static char name[REQUEST_BYTES];
    char request[REQUEST_BYTES + 1] = {0}, verb[8];
    int shepherd;
    if (read(fd, request, REQUEST_BYTES) != REQUEST_BYTES) return false;
    if (sscanf(request, "%7s %95s %d", verb, name, &shepherd) != 3) return false;
    run_name = name;
    if (strcmp(verb, "run") == 0) spawn(run_job, O_CREAT | O_EXCL);
    else if (strcmp(verb, "finish") == 0) spawn(finish_job, 0);
    else look(shepherd, strcmp(verb, "end") == 0 ? END_SIGNAL : ORDERS_SIGNAL);
    return true;
}

/* The C library refuses to reset its own two signals, which a JVM's children inherit as ignored. */
static void reset_signals(void) {
    const long default_action[8] = {0};
    for (int each = 1; each < NSIG; each++) syscall(SYS_rt_sigaction, each, default_action, NULL, NSIG / 8);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void refuse(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    exit(1);
}

int main(int count, char **arguments) {
    if (count != 2 || strcmp(arguments[1], "--serve") != 0) refuse("millrace-shepherd is started by the agent");
    reset_signals();
    signal(SIGCHLD, SIG_IGN);
    setsid();
    if ((spool_lock = open("../lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0) refuse(strerror(errno));
    for (int tries = 0; flock(spool_lock, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (tries == LOCK_TRIES) refuse("another agent is using it");
        usleep(LOCK_PAUSE_MICROSECONDS);
    }
    if (mkfifo("../alerts", 0600) != 0 && errno != EEXIST) refuse(strerror(errno));
    if ((alerts_fd = open("../alerts", O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0) refuse(strerror(errno));
    dprintf(STDOUT_FILENO, "ready\n");

    struct pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {alerts_fd, POLLIN, 0}};
    for (;;) {
        if (poll(sources, 2, -1) < 0) continue;
        if (sources[0].revents && !answer(STDIN_FILENO)) return 0;
        if (sources[1].revents) answer(alerts_fd);
    }
}
