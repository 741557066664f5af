/* Starts the job, follows the agent's orders, and records the end once no process is left. */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NEVER (LLONG_MAX / 2)

/* What a script leaves behind gets a moment to finish, as the tee of "exec > >(tee log)" needs, then TERM, then KILL. */
enum { LINGER_MS = 200, LEFTOVER_KILL_DELAY_MS = 2000, KILL_AGAIN_MS = 100, LONGEST_PAUSE_MS = 10000 };
enum { STOP_AGAIN_MS = 2, LONGEST_STOP_PAUSE_MS = 500 };

/* One process and its descendants. Times are on the monotonic clock; began_ms moves on by the time spent stopped. */
struct watch {
    pid_t first;
    bool is_job, cut_short;
    int status, stop_attempts;
    long long began_ms, first_ended_ms, terminated_ms, cpu_ms, largest_kb;
    long long stopped_ms, suspension_recorded;
};

/* A suspension of 0 means that the job is to run. */
static long long walltime_seconds, kill_delay_seconds, suspension;
static bool told_to_end;
static int last_notice, out_fd, err_fd;

static long long now_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static long long earlier(long long a, long long b) {
    return a < b ? a : b;
}

/* A notice is "NUMBER KIND TEXT". Only this process counts them, so an agent may repeat one freely. */
static void act_on_notice(char *notice, pid_t job) {
    int serial, kind_ends = 0;
    char kind[8];
    if (sscanf(notice, "%d %7s%n", &serial, kind, &kind_ends) != 2 || serial <= last_notice) return;
    char *text = notice + kind_ends + 1;
    bool is_signal = strcmp(kind, "SIGNAL") == 0;
    /* A SIGCONT that a suspension has overtaken would undo it. The job gets one when it resumes. */
    if (is_signal && !(suspension && atoi(text) == SIGCONT)) signal_descendants(job, atoi(text));
    if (!is_signal) dprintf(strcmp(kind, "OUTPUT") == 0 ? out_fd : err_fd, "%s", text);
    record("notice %d", last_notice = serial);
    alert_agent();
}

/* The plan holds the first orders. Notices wait until there is a job. */
static void read_orders(pid_t job) {
    struct words changed = read_words(".orders");
    struct words orders = changed.size ? changed : plan;
    walltime_seconds = number(orders, "walltime");
    kill_delay_seconds = number(orders, "kill_delay");
    suspension = number(orders, "suspension");
    told_to_end |= value(orders, "end") != NULL;
    char **cpus = values(orders, "cpu");
    confine(cpus, job != 0);
    free(cpus);
    char **notices = values(orders, "notice");
    for (char **notice = notices; job && *notice; notice++) act_on_notice(*notice, job);
    free(notices);
    free(changed.text);
}

/* Returns false once no descendant is left. */
static bool reap(struct watch *watch) {
    struct rusage usage;
    int status;
    pid_t child;
    while ((child = wait4(-1, &status, WNOHANG | __WALL, &usage)) > 0) {
        watch->cpu_ms += (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000LL +
                         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
        if (usage.ru_maxrss > watch->largest_kb) watch->largest_kb = usage.ru_maxrss;
        if (child != watch->first || watch->first_ended_ms != NEVER) continue;
        watch->status = exit_status(status);
        watch->first_ended_ms = now_ms(CLOCK_MONOTONIC);
    }
    return child == 0;
}

static long long terminate_at(const struct watch *watch) {
    if (told_to_end) return 0;
    if (watch->first_ended_ms != NEVER) return watch->first_ended_ms + LINGER_MS;
    bool running = watch->is_job && watch->stopped_ms == NEVER;
    bool limited = running && walltime_seconds > 0 && walltime_seconds < NEVER / 1000;
    return limited ? watch->began_ms + walltime_seconds * 1000 : NEVER;
}

static long long kill_at(const struct watch *watch) {
    return watch->terminated_ms + earlier(kill_delay_seconds * 1000, watch->cut_short ? NEVER : LEFTOVER_KILL_DELAY_MS);
}

/* What was forked while the signal went round is caught by the next attempt. Returns when to look again. */
static long long stop(struct watch *watch, long long now) {
    if (watch->stopped_ms == NEVER) {
        bool still = signal_descendants(watch->first, SIGSTOP);
        if (watch->stop_attempts++ == 0 || !still) {
            return now + earlier(watch->stop_attempts * STOP_AGAIN_MS, LONGEST_STOP_PAUSE_MS);
        }
        watch->stopped_ms = now;
    }
    if (watch->suspension_recorded != suspension) {
        watch->suspension_recorded = suspension;
        record("stopped %lld %lld", suspension, watch->is_job ? watch->stopped_ms - watch->began_ms : 0);
        alert_agent();
    }
    return NEVER;
}

static void go_on(struct watch *watch, long long now) {
    if (watch->stop_attempts == 0) return;
    watch->stop_attempts = 0;
    signal_descendants(watch->first, SIGCONT);
    if (watch->stopped_ms == NEVER) return;
    watch->began_ms += now - watch->stopped_ms;
    watch->stopped_ms = NEVER;
    record("continued %lld %lld", now_ms(CLOCK_REALTIME), watch->is_job ? now - watch->began_ms : 0);
    alert_agent();
}

static void terminate(struct watch *watch, long long now) {
    watch->terminated_ms = now;
    watch->cut_short = watch->first_ended_ms == NEVER;
    if (watch->cut_short && told_to_end) record("interrupted");
    else if (watch->cut_short) record("overtime %lld %lld", (now - watch->began_ms) / 1000 + 1, walltime_seconds);
    signal_descendants(watch->first, SIGTERM);
    signal_descendants(watch->first, SIGCONT);
    go_on(watch, now);
}

/* Sends what is due, and returns when to look again. */
static long long enforce(struct watch *watch, long long now) {
    if (watch->terminated_ms == NEVER) {
        if (suspension == 0 && !told_to_end) go_on(watch, now);
        if (now < terminate_at(watch)) {
            long long look_again = suspension == 0 ? NEVER : stop(watch, now);
            return earlier(look_again, terminate_at(watch));
        }
        terminate(watch, now);
    }
    if (now < kill_at(watch)) return kill_at(watch);
    signal_descendants(watch->first, SIGKILL);
    /* The pause grows, since a process that is stuck in the kernel is not worth a busy loop. */
    return now + KILL_AGAIN_MS + earlier((now - watch->terminated_ms) / 100, LONGEST_PAUSE_MS);
}

static struct watch supervise(pid_t first, bool is_job) {
    struct watch watch = {.first = first, .is_job = is_job, .first_ended_ms = NEVER, .terminated_ms = NEVER};
    watch.began_ms = now_ms(CLOCK_MONOTONIC);
    watch.stopped_ms = NEVER;
    sigset_t wakers;
    sigemptyset(&wakers);
    sigaddset(&wakers, SIGCHLD);
    sigaddset(&wakers, ORDERS_SIGNAL);
    sigaddset(&wakers, END_SIGNAL);
    for (int woken_by = ORDERS_SIGNAL; reap(&watch);) {
        if (woken_by == ORDERS_SIGNAL) read_orders(is_job ? first : 0);
        told_to_end |= woken_by == END_SIGNAL;
        bool is_live = is_job && !suspension && !told_to_end && watch.terminated_ms == NEVER;
        if (woken_by == ORDERS_SIGNAL && is_live) start_new_tasks();
        long long now = now_ms(CLOCK_MONOTONIC);
        long long wait_ms = earlier(enforce(&watch, now) - now, INT_MAX);
        struct timespec wait = {wait_ms / 1000, wait_ms % 1000 * 1000000};
        woken_by = sigtimedwait(&wakers, NULL, &wait);
    }
    /* Someone may have killed it where it stood. */
    go_on(&watch, now_ms(CLOCK_MONOTONIC));
    return watch;
}

/* On a host that runs only tasks, this process stands for the script. The owner cannot end it. */
static _Noreturn void stand_in(void) {
    close(record_fd);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (;;) pause();
}

static _Noreturn void become_job(void) {
    if (value(plan, "program") && !value(plan, "terminal")) become_program(STDIN_FILENO, out_fd, err_fd, NULL);
    sigset_t term;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    sigprocmask(SIG_UNBLOCK, &term, NULL);
    if (value(plan, "terminal")) keep_terminal();
    stand_in();
}

static bool stage_in(void) {
    char **command = values(plan, "stage_in");
    if (!*command) return true;
    pid_t chore = start_chore(command, open_run_file(".log", O_WRONLY | O_CREAT | O_TRUNC));
    if (chore < 0) give_up("start", "stage-in");
    return supervise(chore, false).status == 0;
}

static void open_streams(void) {
    bool afresh = value(plan, "afresh") != NULL;
    if ((out_fd = open_stream(value(plan, "stdout"), afresh)) < 0) give_up("open", "standard output in the spool");
    if ((err_fd = open_stream(value(plan, "stderr"), afresh)) < 0) give_up("open", "standard error in the spool");
}

void run_job(void) {
    /* The record's name alone is the claim on the run, so it is the folder that must reach the disk. */
    int folder = open(".", O_RDONLY | O_CLOEXEC);
    if (!record("shepherd %d", getpid()) || fsync(folder) != 0) give_up("write", "the run's record");
    close(folder);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) give_up("become", "a subreaper");
    act_as_owner();
    open_streams();
    act_as_agent();
    read_orders(0);
    bool staged = told_to_end || stage_in();
    if (told_to_end || !staged) {
        record("failed %s", told_to_end ? "ended before it started" : "stage-in failed");
        return;
    }

    pid_t job = fork();
    if (job == 0) become_job();
    if (job < 0) give_up("start", "a process");
    record("started %d %lld", job, now_ms(CLOCK_REALTIME));
    alert_agent();
    struct watch watch = supervise(job, true);
    record("ended %d %lld %lld %lld %lld", watch.status, now_ms(CLOCK_REALTIME),
           now_ms(CLOCK_MONOTONIC) - watch.began_ms, watch.cpu_ms, watch.largest_kb);
    fdatasync(record_fd);
}
