/* The conversation with a host, and its replay when the host goes away. */
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static const char PROTOCOL_VERSION[] = "1";
static const char OUTCOME_UNKNOWN[] = "Request outcome unknown";
static const char UNAVAILABLE[] = "Server temporarily unavailable";

enum {
    DEFAULT_TIMEOUT_SECONDS = 60,
    SHORTEST_SILENCE_SECONDS = 2,
    /* A server remembers a request for ten minutes. A later replay could have its effect twice. */
    LONGEST_SAFE_REPLAY_SECONDS = 540,
    RETRY_PAUSE_MICROSECONDS = 100000,
    /* These apply only if there is another host to turn to. */
    USUAL_ANSWER_MILLISECONDS = 500,
    BETWEEN_PINGS_MILLISECONDS = 2000,
    LONGEST_PING_SECONDS = 8,
    LONGEST_TRANSFER_SECONDS = 10,
};

static char **arguments;
static char invocation_id[33];

static struct bytes results;    /* Of the changes made so far, for the host of a replay to skip them. */
static struct bytes last_reason; /* Why a host last said to try again. */
static bool reached_host;       /* A host has been sent the call. */
static bool changing;           /* The command has asked for a change. */
static bool waits_for_job;      /* The command waits for as long as a job takes. */
static size_t answers_this_time;
static double last_progress;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* PBS_REQUEST_TIMEOUT, as seconds or [HH:]MM:SS, or -1 if it is neither. */
static long configured_timeout(void) {
    char *rest = getenv("PBS_REQUEST_TIMEOUT");
    long seconds = 0;
    for (int part = 0; part < 3 && rest && *rest >= '0' && *rest <= '9'; part++, rest++) {
        long value = strtol(rest, &rest, 10);
        seconds = 60 * seconds + (value < INT_MAX ? value : INT_MAX);
        if (*rest != ':') {
            return *rest == '\0' ? seconds : -1;
        }
    }
    return -1;
}

static long timeout_seconds(void) {
    long configured = configured_timeout();
    return configured < 0 ? DEFAULT_TIMEOUT_SECONDS : configured;
}

static long longest_silence(void) {
    return timeout_seconds() > SHORTEST_SILENCE_SECONDS ? timeout_seconds() : SHORTEST_SILENCE_SECONDS;
}

static bool worth_waiting(void) {
    double waited = now() - last_progress;
    if (waits_for_job) {
        /* Jobs outlive even a deliberate stop, and their exit status is still wanted. */
        return home_has("name") && (configured_timeout() < 0 || waited < (double)timeout_seconds());
    }
    bool safe = !changing || waited < LONGEST_SAFE_REPLAY_SECONDS;
    return safe && home_has("expected-up") && waited < (double)timeout_seconds();
}

/* As PbsCommand.outageStatus gives it. A test holds the two together. */
static int outage_status(void) {
    static const struct {
        const char *command;
        int status;
    } UNUSUAL[] = {
        {"qdisable", 2}, {"qenable", 2}, {"qmgr", 3}, {"qrun", 2},
        {"qstart", 2},   {"qstat", 255}, {"qstop", 2}, {"qterm", 2},
        {"pbsdsh", 255}, {"pbs_tmrsh", 255},
    };
    for (size_t i = 0; i < sizeof UNUSUAL / sizeof *UNUSUAL; i++) {
        if (strcmp(command_name, UNUSUAL[i].command) == 0) {
            return UNUSUAL[i].status;
        }
    }
    return 1;
}

static _Noreturn void report_outage(const char *detail) {
    fprintf(stderr, "%s: cannot connect to server %s (errno=15010)\n", command_name, server_name());
    if (detail) {
        fprintf(stderr, "%s: %s\n", command_name, detail);
    } else if (!home_has("expected-up")) {
        const char *advice = errno == EACCES ? "you may not enter" : "no cluster is running in";
        fprintf(stderr, "%s: %s %s\n", command_name, advice, cluster_home());
    }
    exit(outage_status());
}

static void append_number(struct bytes *to, long number) {
    char text[24];
    snprintf(text, sizeof text, "%ld", number);
    append_field(to, text);
}

/* An environment holds secrets, so another user's cluster is told only how to show its answers. */
static void append_hello(struct bytes *to, bool whole_environment) {
    struct bytes hello = {0};
    append_field(&hello, PROTOCOL_VERSION);
    append_field(&hello, command_name);
    append_field(&hello, invocation_id);
    char *folder = get_current_dir_name();
    append_field(&hello, folder ? folder : "");
    free(folder);
    mode_t mask = umask(0);
    umask(mask);
    append_number(&hello, mask);
    append_number(&hello, isatty(STDIN_FILENO));
    append_number(&hello, isatty(STDERR_FILENO));
    long count = 0;
    while (arguments[count]) {
        count++;
    }
    append_number(&hello, count);
    for (char **argument = arguments; *argument; argument++) {
        append_field(&hello, *argument);
    }
    for (char **variable = environ; *variable; variable++) {
        if (whole_environment || strncmp(*variable, "TZ=", 3) == 0 || strncmp(*variable, "PBS_", 4) == 0) {
            append_field(&hello, *variable);
        }
    }
    append_frame(to, HELLO, &hello);
    free(hello.data);
}

/* The call travels in a file, because the shell script that finds Java would change the environment. */
static _Noreturn void run_in_own_jvm(void) {
    struct bytes hello = {0};
    append_hello(&hello, true);
    int file = memfd_create("call", 0);
    char *self = realpath("/proc/self/exe", NULL);
    char *call;
    char *script;
    if (file < 0 || !self || !write_all(file, hello.data, hello.size) || asprintf(&call, "/proc/self/fd/%d", file) < 0
            || asprintf(&script, "%.*s/millrace-java", (int)(strrchr(self, '/') - self), self) < 0) {
        die("cannot start Java");
    }
    execl(script, script, "client", "org.millrace.tools.host.OwnProcess", call, (char *)NULL);
    die(script);
}

static void expect_same_as_before(bool same) {
    if (!same) {
        report_outage("the answer changed while the server was away, so the output above is incomplete");
    }
}

/* Being asked the same again in a replay is no progress, or an outage could be waited out for ever. */
static bool answer(int host, const struct bytes *frame) {
    static size_t most_answers;
    expect_same_as_before(frame != NULL);
    if (++answers_this_time > most_answers) {
        most_answers = answers_this_time;
        last_progress = now();
    }
    return send_all(host, frame);
}

/* False if the conversation is over. */
static bool obey(int host, bool trusted, char type, const struct bytes *payload) {
    switch (type) {
    case OUTPUT:
    case ERROR_OUTPUT:
        expect_same_as_before(output_hold(type, payload));
        return true;
    case FLUSH:
        expect_same_as_before(output_flush());
        return true;
    case READ:
        return answer(host, trusted ? files_read(payload) : files_refuse());
    case WRITE:
        return answer(host, trusted ? files_write(payload) : files_refuse());
    case RECALL:
        return answer(host, feed_recall(host));
    case BOOKMARK:
        expect_same_as_before(output_flush());
        feed_keep(payload);
        last_progress = now();
        return true;
    case DETACH:
        feed_detach();
        return true;
    case CHANGING:
        changing = true;
        return true;
    case RESULT:
        append(&results, payload->data, payload->size);
        last_progress = now();
        return true;
    case OWNS_JOB:
        delete_when_interrupted(payload);
        return true;
    case WAITING:
        waits_for_job = true;
        setsockopt(host, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0}, sizeof(struct timeval));
        return true;
    case PROBE:
        return true;
    case TRY_AGAIN:
        last_reason.size = 0;
        append(&last_reason, payload->data, payload->size);
        return false;
    case RUN_YOURSELF:
        run_in_own_jvm();
    case EXIT:
        expect_same_as_before(output_flush() && output_is_whole());
        exit(payload->size == 1 ? (unsigned char)payload->data[0] : 1);
    default:
        return false;
    }
}

/* False if the host has hung or lost Kafka. Patience grows with each that fails, in case all are merely busy. */
static bool await_frame(int host, const char *name) {
    static long ping_seconds = 1;
    double began = now();
    for (int wait = USUAL_ANSWER_MILLISECONDS; !has_input_within(host, wait); wait = BETWEEN_PINGS_MILLISECONDS) {
        if (!waits_for_job && now() - began > (double)longest_silence()) {
            return false;
        }
        if (!is_worth_waiting_for(name, ping_seconds) && !has_input_within(host, 0)) {
            ping_seconds *= ping_seconds < LONGEST_PING_SECONDS ? 2 : 1;
            return false;
        }
    }
    return true;
}

/* Returns only if the host went away, fell silent, or asked for another try. */
static void converse(int host, const char *name, bool is_only_host) {
    static struct bytes buffer;
    bool trusted = may_see_callers_files(host);
    output_restart();
    files_restart();
    answers_this_time = 0;
    buffer.size = 0;
    append_hello(&buffer, trusted);
    append_frame(&buffer, RESULTS, &results);
    bool going = send_all(host, &buffer);
    reached_host |= going;
    for (char type; going && (is_only_host || await_frame(host, name)) && receive_frame(host, &type, &buffer);) {
        going = obey(host, trusted, type, &buffer);
    }
    if (waits_for_job) {
        last_progress = now();
    }
}

/* Calls start at different hosts, which spreads the load. */
static void try_each_host(long silence_seconds) {
    struct hosts hosts = find_hosts();
    bool is_only_host = hosts.count == 1;
    bool going = true;
    for (size_t i = 0; going && i < hosts.count; i++) {
        const char *name = hosts.entries[((size_t)getpid() + i) % hosts.count]->d_name;
        int host = connect_to_host(name, is_only_host ? silence_seconds : LONGEST_TRANSFER_SECONDS);
        if (host >= 0) {
            converse(host, name, is_only_host);
            close(host);
            going = worth_waiting();
        }
    }
    forget_hosts(&hosts);
}

/* One host's "unavailable" must not hide that another may have made the change. */
static const char *outage_detail(void) {
    if (last_reason.size > 0 && strcmp(last_reason.data, UNAVAILABLE) != 0) {
        return last_reason.data;
    }
    if (changing && !waits_for_job) {
        return OUTCOME_UNKNOWN;
    }
    return last_reason.size > 0 || (reached_host && !waits_for_job && home_has("expected-up")) ? UNAVAILABLE : NULL;
}

static void choose_invocation_id(void) {
    unsigned char random[16];
    if (getrandom(random, sizeof random, 0) != sizeof random) {
        die("cannot get random bytes");
    }
    for (size_t i = 0; i < sizeof random; i++) {
        snprintf(invocation_id + 2 * i, 3, "%02x", random[i]);
    }
}

/* Otherwise the socket could take the place of a closed stream, and be printed to. */
static void fill_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) {
            die("/dev/null");
        }
    }
}

int main(int argc, char **argv) {
    if (argc < 1) {
        return 2;
    }
    /* Called by its own name, it takes the command's from its first argument. */
    if (argc > 1 && strcmp(basename(argv[0]), "millrace-relay") == 0) {
        argc--;
        argv++;
    }
    command_name = basename(argv[0]);
    arguments = argv + 1;
    bool needs_no_cluster = argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "--version") == 0);
    fill_closed_streams();
    choose_invocation_id();
    last_progress = now();
    for (;;) {
        try_each_host(needs_no_cluster ? SHORTEST_SILENCE_SECONDS : longest_silence());
        if (needs_no_cluster) {
            run_in_own_jvm();
        }
        if (!worth_waiting()) {
            break;
        }
        usleep(RETRY_PAUSE_MICROSECONDS);
    }
    report_outage(outage_detail());
}
