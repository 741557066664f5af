/* Deals with an ended run's files, as its owner. The agent decides when, since only it knows if they are still wanted. */
#include "shepherd.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void finish_job(void) {
    record("finisher %d %lld", getpid(), (long long)time(NULL));
    struct words orders = read_words(".finish");
    char **chore = values(orders, "chore");
    char *last_words = value(orders, "last_words");
    int log = *chore ? open_run_file(".log", O_WRONLY | O_CREAT | O_APPEND) : -1;
    act_as_owner();

    if (last_words) dprintf(open_stream(value(plan, "stderr"), false), "%s", last_words);
    for (char **stream = values(orders, "deliver"); *stream; stream++) deliver_stream(*stream);
    for (char **stream = values(orders, "remove"); *stream; stream++) remove_stream(*stream);
    if (*chore) {
        int status;
        pid_t child = start_chore(chore, log);
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) record("unstaged");
    }
    record("finished");
}
