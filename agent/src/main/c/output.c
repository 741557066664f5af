/* A job's standard output and error: where they are written, and how they reach their destinations. */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char *setting(const char *stream, const char *name) {
    char key[32];
    snprintf(key, sizeof key, "%s.%s", stream, name);
    return value(plan, key);
}

/* A folder receives a file named for the job. */
static char *destination(const char *stream) {
    char *path = setting(stream, "path"), *inside;
    struct stat status;
    bool slash = path[strlen(path) - 1] == '/';
    if (!slash && (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))) return path;
    if (asprintf(&inside, "%s%s%s", path, slash ? "" : "/", setting(stream, "name")) < 0) give_up("name", path);
    return inside;
}

/* Never waits for a reader, and never replaces what is there, which may be a link or a device. */
static int create(char *path, int flags) {
    flags |= O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int fd = open(path, flags, 0666);
    if (fd >= 0 || errno != ENOENT) return fd;
    int first_error = 0;
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST && !first_error) first_error = errno;
        *slash = '/';
    }
    fd = open(path, flags, 0666);
    if (fd < 0 && first_error) errno = first_error;
    return fd;
}

/* The destination if the job writes to it directly and that is possible, else the spool's file. */
int open_stream(const char *stream, bool afresh) {
    if (setting(stream, "direct")) {
        char *path = destination(stream);
        struct stat status;
        int fd = create(path, afresh ? O_TRUNC : 0);
        /* Anything else could block the shepherd when it writes a message. */
        bool safe = fd >= 0 && fstat(fd, &status) == 0 && (S_ISREG(status.st_mode) || strcmp(path, "/dev/null") == 0);
        if (safe && fcntl(fd, F_SETFL, O_APPEND) == 0) return fd;
        close(fd);
    }
    return open(setting(stream, "spool"), O_WRONLY | O_APPEND | O_CLOEXEC);
}

static bool copy(int from, int to) {
    static char buffer[1 << 17];
    ssize_t count;
    while ((count = read(from, buffer, sizeof buffer)) > 0) {
        for (ssize_t done = 0, written; done < count; done += written)
            if ((written = write(to, buffer + done, count - done)) < 0) return false;
    }
    return count == 0;
}

/* The spool's copy is removed next, so this one must survive a power cut. A device or a pipe cannot be synced. */
static bool settle(int fd) {
    struct stat status;
    return fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 || fdatasync(fd) == 0;
}

/* By the site's copy command, whose first complaint is the reason if it fails. */
static void send_stream(const char *stream) {
    char key[32], complaint[400] = "";
    snprintf(key, sizeof key, "%s.send", stream);
    int status = -1, log = memfd_create("complaints", MFD_CLOEXEC);
    pid_t child = start_chore(values(plan, key), log);
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0) return;
    if (pread(log, complaint, sizeof complaint - 1, 0) <= 0) strcpy(complaint, "the copy command failed");
    complaint[strcspn(complaint, "\r\n")] = '\0';
    record("undelivered.%s cannot copy to %s: %s", stream, setting(stream, "path"), complaint);
}

void deliver_stream(const char *stream) {
    if (setting(stream, "send")) {
        send_stream(stream);
        return;
    }
    static const char *previous = "";
    char *path = destination(stream);
    bool direct = setting(stream, "direct") != NULL;
    struct stat status;
    int from = open(setting(stream, "spool"), O_RDONLY | O_CLOEXEC);
    if (direct && from >= 0 && fstat(from, &status) == 0 && status.st_size == 0) return;
    /* Two streams that name one file both end up in it. */
    int to = from < 0 ? -1 : create(path, direct || strcmp(path, previous) == 0 ? 0 : O_TRUNC);
    previous = path;
    if (to < 0 || fcntl(to, F_SETFL, O_APPEND) != 0 || !copy(from, to) || !settle(to) || close(to) != 0)
        record("undelivered.%s cannot write %s: %s", stream, path, strerror(errno));
}

void remove_stream(const char *stream) {
    struct stat status;
    char *path = destination(stream);
    if (setting(stream, "direct") && lstat(path, &status) == 0 && S_ISREG(status.st_mode)) unlink(path);
}
