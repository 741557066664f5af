/* Acts on everything that descends from this process. As a subreaper it keeps even daemons among its descendants. */
#include "shepherd.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct process {
    pid_t pid, parent, group;
    char state;
};

static bool read_process(pid_t pid, struct process *process) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    int fd = open(text, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    text[length < 0 ? 0 : length] = '\0';
    char *after_name = strrchr(text, ')');
    process->pid = pid;
    return after_name && sscanf(after_name, ") %c %d %d", &process->state, &process->parent, &process->group) == 3;
}

static size_t read_processes(struct process **all) {
    size_t count = 0, room = 0;
    DIR *proc = opendir("/proc");
    if (!proc) return 0;
    for (struct dirent *entry; (entry = readdir(proc));) {
        if (count == room) {
            struct process *larger = reallocarray(*all, room += 1024, sizeof **all);
            if (!larger) break;
            *all = larger;
        }
        pid_t pid = atoi(entry->d_name);
        if (pid > 0 && read_process(pid, *all + count)) count++;
    }
    closedir(proc);
    return count;
}

/* Moves the children of a process to the end of the list of those found. */
static size_t gather_children(struct process *all, size_t count, size_t found, pid_t parent) {
    for (size_t i = found; i < count; i++) {
        if (all[i].parent != parent) continue;
        struct process child = all[i];
        all[i] = all[found];
        all[found++] = child;
    }
    return found;
}

/* Stopped or dead; or held in the kernel, as the parent of a stopped vfork is, with our signal waiting for it. */
static bool is_still(const struct process *process) {
    return strchr("TtZX", process->state) || (process->state == 'D' && kill(process->pid, 0) == 0);
}

/* Parents come before their children. Returns -1 if /proc cannot be read. */
static ssize_t read_descendants(struct process **all) {
    size_t count = read_processes(all);
    size_t found = gather_children(*all, count, 0, getpid());
    for (size_t i = 0; i < found; i++) found = gather_children(*all, count, found, (*all)[i].pid);
    return count > 0 ? (ssize_t)found : -1;
}

/*
 * Parents go first, so that a script dies of the signal and does not carry on after its command has. They continue
 * last, so that an interactive shell never sees its command stopped. Returns whether all stood still before this signal.
 */
bool signal_descendants(pid_t group, int signal_number) {
    struct process *all = NULL;
    ssize_t found = read_descendants(&all);
    bool group_signalled = false, all_still = found >= 0;
    for (ssize_t i = 0; i < found; i++) {
        struct process *process = all + (signal_number == SIGCONT ? found - 1 - i : i);
        all_still &= is_still(process);
        if (process->group != group) {
            kill(process->pid, signal_number);
        } else if (!group_signalled) {
            /* One call for the job's own group also reaches what it has forked since the list was read. */
            kill(-group, signal_number);
            group_signalled = true;
        }
    }
    free(all);
    return all_still;
}

static void confine_threads(pid_t pid, const cpu_set_t *cpus) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *threads = opendir(path);
    if (!threads) return;
    for (struct dirent *entry; (entry = readdir(threads));)
        if (atoi(entry->d_name) > 0) sched_setaffinity(atoi(entry->d_name), sizeof *cpus, cpus);
    closedir(threads);
}

/* Whatever starts later inherits the set. A job's own bindings are overridden only when the set changes. */
void confine(char **cpus, bool descendants_too) {
    static cpu_set_t current;
    cpu_set_t wanted = {0};
    for (char **cpu = cpus; *cpu; cpu++) CPU_SET(atoi(*cpu), &wanted);
    if (!*cpus || CPU_EQUAL(&wanted, &current)) return;
    current = wanted;
    sched_setaffinity(0, sizeof wanted, &wanted);
    struct process *all = NULL;
    ssize_t found = descendants_too ? read_descendants(&all) : 0;
    for (ssize_t i = 0; i < found; i++) confine_threads(all[i].pid, &wanted);
    free(all);
}
