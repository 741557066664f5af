/* Signals everything that descends from this process. As a subreaper it keeps even daemons among its descendants. */
#include "shepherd.h"

#include <dirent.h>
#include <fcntl.h>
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

/*
 * Parents go first, so that a script dies of the signal and does not carry on after its command has.
 * Returns whether all stood still before this signal.
 */
bool signal_descendants(pid_t group, int signal_number) {
    struct process *all = NULL;
    size_t count = read_processes(&all);
    size_t found = gather_children(all, count, 0, getpid());
    bool group_signalled = false, all_still = count > 0;
    for (size_t i = 0; i < found; i++) {
        found = gather_children(all, count, found, all[i].pid);
        all_still &= is_still(all + i);
        if (all[i].group != group) {
            kill(all[i].pid, signal_number);
        } else if (!group_signalled) {
            /* One call for the job's own group also reaches what it has forked since the list was read. */
            kill(-group, signal_number);
            group_signalled = true;
        }
    }
    free(all);
    return all_still;
}
