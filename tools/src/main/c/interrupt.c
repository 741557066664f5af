/* A qsub that waits for its job takes the job with it when it is interrupted, as in PBS. */
#include "relay.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INTERRUPTED_STATUS = 2 };

static struct bytes job;

static void say(const char *text) {
    write_all(STDERR_FILENO, text, strlen(text));
}

/* A qdel of its own finds a host even if this command has lost its one. */
static void delete_job(int signal_number) {
    pid_t qdel = fork();
    if (qdel == 0) {
        execl("/proc/self/exe", "qdel", "--", job.data, (char *)NULL);
        _exit(1);
    }
    char digits[] = {(char)('0' + signal_number / 10), (char)('0' + signal_number % 10), '\n', '\0'};
    say("qsub: wait for job ");
    say(job.data);
    say(" interrupted by signal ");
    say(signal_number < 10 ? digits + 1 : digits);
    if (qdel > 0) {
        waitpid(qdel, NULL, 0);
    }
    _exit(INTERRUPTED_STATUS);
}

void delete_when_interrupted(const struct bytes *id) {
    static const int FATAL[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    if (job.size > 0) {
        return;
    }
    append(&job, id->data, id->size);
    /* A second signal ends the wait for qdel. */
    struct sigaction action = {.sa_handler = delete_job, .sa_flags = (int)(SA_RESETHAND | SA_NODEFER)};
    for (size_t i = 0; i < sizeof FATAL / sizeof *FATAL; i++) {
        struct sigaction before;
        /* What nohup ignores stays ignored. */
        if (sigaction(FATAL[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(FATAL[i], &action, NULL);
        }
    }
}
