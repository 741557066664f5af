/* Reads the agent's instructions, and tells it what happened. The current folder is the spool's runs folder. */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *run_name;
int record_fd = -1, alerts_fd = -1;
struct words plan;

int open_run_file(const char *suffix, int flags) {
    char path[NAME_MAX];
    snprintf(path, sizeof path, "%s%s", run_name, suffix);
    return open(path, flags | O_CLOEXEC, 0600);
}

/* A file that cannot be read has no words. */
struct words read_words(const char *suffix) {
    struct words words = {NULL, 0};
    struct stat status;
    int fd = open_run_file(suffix, O_RDONLY);
    if (fd < 0) return words;
    if (fstat(fd, &status) == 0 && (words.text = calloc(status.st_size + 1, 1)) &&
        read(fd, words.text, status.st_size) == status.st_size)
        words.size = status.st_size;
    close(fd);
    return words;
}

static char *next_value(struct words words, const char *key, size_t *offset) {
    size_t length = strlen(key);
    while (*offset < words.size) {
        char *word = words.text + *offset;
        *offset += strlen(word) + 1;
        if (strncmp(word, key, length) == 0 && word[length] == '=') return word + length + 1;
    }
    return NULL;
}

/* Every value of the key, in a new array that ends with NULL. */
char **values(struct words words, const char *key) {
    size_t count = 0, offset = 0;
    while (next_value(words, key, &offset)) count++;
    char **all = calloc(count + 1, sizeof *all);
    if (!all) abort();
    offset = 0;
    for (size_t i = 0; i < count; i++) all[i] = next_value(words, key, &offset);
    return all;
}

char *value(struct words words, const char *key) {
    size_t offset = 0;
    return next_value(words, key, &offset);
}

/* -1 if the key is missing. */
long long number(struct words words, const char *key) {
    char *text = value(words, key);
    return text ? atoll(text) : -1;
}

/* Appends exactly one line, whatever a user's path holds. */
bool record(const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ssize_t length = strlen(line);
    for (char *newline = line; (newline = strchr(newline, '\n'));) *newline = ' ';
    line[length++] = '\n';
    return write(record_fd, line, length) == length;
}

void alert_agent(void) {
    char request[REQUEST_BYTES] = {0};
    snprintf(request, sizeof request, "look %s 0", run_name);
    /* A full pipe means that no agent is listening, and the next one looks at every run. */
    if (write(alerts_fd, request, sizeof request) < 0) return;
}

void give_up(const char *action, const char *object) {
    record("failed cannot %s %s: %s", action, object, strerror(errno));
    alert_agent();
    _exit(127);
}
