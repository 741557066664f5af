/*
 * Tasks are started in groups, each of copies of one command. A group has a plan and a record like a run's, in the
 * folder RUN.tasks, and a keeper: a child of the shepherd, so that what stops, meters or ends the job covers its tasks.
 */
#include "shepherd.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The owner's quota applies, and the part of the disk that is kept for root stays free for records. */
static bool write_as_owner(int file, const char *text, ssize_t count) {
    if (getuid() == 0 && seteuid(number(plan, "uid")) != 0) give_up("act as", "the owner");
    bool written = write(file, text, count) == count;
    act_as_agent();
    return written;
}

/* One read takes all that a pipe of the usual size holds. Returns false once nobody can write to it. */
static bool drain(int pipe_end, int file) {
    static char buffer[1 << 20];
    ssize_t count = read(pipe_end, buffer, sizeof buffer);
    /* On a full disk the output is lost, and the task is told so by a broken pipe. */
    return count < 0 || (count > 0 && write_as_owner(file, buffer, count));
}

static int open_output(const char *suffix) {
    int file = open_run_file(suffix, O_WRONLY | O_CREAT);
    if (file < 0 || (getuid() == 0 && fchown(file, number(plan, "uid"), number(plan, "gid")) != 0))
        give_up("open", "the tasks' output");
    return file;
}

/* Tasks write to pipes, since opening /dev/stdout would empty a file under its reader. */
static _Noreturn void keep_tasks(void) {
    int files[] = {open_output(".out"), open_output(".err")};
    int out[2], err[2], status;
    act_as_owner();
    if (pipe2(out, O_CLOEXEC) != 0 || pipe2(err, O_CLOEXEC) != 0) give_up("open", "the tasks' output");
    act_as_agent();
    struct pollfd sources[] = {{out[0], POLLIN, 0}, {err[0], POLLIN, 0}, {watch_children(), POLLIN, 0}};
    int running = 0;
    for (char **task = values(plan, "task"); *task; task++, running++) {
        pid_t child = fork();
        if (child == 0) become_program(STDIN_FILENO, out[1], err[1], *task);
        if (child < 0) give_up("start", "a process");
        record("started %d", child);
    }
    close(out[1]);
    close(err[1]);
    for (int i = 0; i < 2; i++) fcntl(sources[i].fd, F_SETFL, O_NONBLOCK);
    /* What the tasks leave running may go on writing after they have finished. */
    while (running > 0 || sources[0].fd >= 0 || sources[1].fd >= 0) {
        poll(sources, 3, -1);
        forget_signals(sources[2].fd);
        bool were_running = running > 0;
        for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0; running--)
            record("ended %d %d", child, exit_status(status));
        for (int i = 0; i < 2; i++) {
            if (sources[i].fd < 0 || drain(sources[i].fd, files[i])) continue;
            close(sources[i].fd);
            sources[i].fd = -1;
        }
        if (were_running && running == 0) record("finished");
    }
    _exit(0);
}

/* A plan is removed as it is taken, so each group starts once. */
void start_new_tasks(void) {
    char pattern[NAME_MAX];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s.tasks/*.plan", run_name);
    if (glob(pattern, 0, NULL, &found) != 0) return;
    const char *own_name = run_name;
    int own_record = record_fd;
    for (char **path = found.gl_pathv; *path; path++) {
        run_name = strndupa(*path, strrchr(*path, '.') - *path);
        struct words group = read_words(".plan");
        record_fd = open_run_file("", O_WRONLY | O_APPEND | O_CREAT | O_EXCL);
        unlink(*path);
        pid_t keeper = record_fd < 0 ? -1 : fork();
        if (keeper == 0) {
            close(own_record);
            plan = group;
            keep_tasks();
        }
        if (keeper < 0) record("failed cannot start a process");
        else record("keeper %d", keeper);
        close(record_fd);
        free(group.text);
    }
    run_name = own_name;
    record_fd = own_record;
    globfree(&found);
}
