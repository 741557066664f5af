/* For qpeek and tasks, whose output is too long to replay, and does not come in the same order twice. */
#include "relay.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static struct bytes kept;
static volatile sig_atomic_t current_host;

/* The host cannot otherwise tell a command that was ended from one that has turned to another host. */
static void say_farewell(int signal_number) {
    static const char FRAME[FRAME_HEADER] = {INTERRUPTED};
    send(current_host, FRAME, sizeof FRAME, MSG_NOSIGNAL | MSG_DONTWAIT);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

const struct bytes *feed_recall(int host) {
    static const int FATAL[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    static struct bytes answer;
    current_host = host;
    for (size_t i = 0; i < sizeof FATAL / sizeof *FATAL; i++) {
        if (signal(FATAL[i], say_farewell) == SIG_IGN) {
            signal(FATAL[i], SIG_IGN);
        }
    }
    answer.size = 0;
    append_frame(&answer, DATA, &kept);
    return &answer;
}

void feed_keep(const struct bytes *bookmark) {
    kept.size = 0;
    append(&kept, bookmark->data, bookmark->size);
    output_forget();
}

/* The caller sees the command succeed, and a child goes on printing. */
void feed_detach(void) {
    static bool detached;
    pid_t child = detached ? 0 : fork();
    if (child < 0) {
        die("cannot go on in the background");
    }
    if (child > 0) {
        _exit(0);
    }
    detached = true;
}
