/* What was read is kept, since a replay needs the same input and a pipe can be read only once. */
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct reading {
    struct bytes request;
    struct bytes answer;
    struct reading *next;
};

static struct reading *first;
static struct reading **upcoming = &first;

static const struct bytes *failure(struct bytes *answer, const char *reason) {
    struct bytes text = {.data = (char *)reason, .size = strlen(reason)};
    answer->size = 0;
    append_frame(answer, FAILURE, &text);
    return answer;
}

void files_restart(void) {
    upcoming = &first;
}

/* The request is a limit, then a path unless it is for standard input. */
static void read_into(struct bytes *answer, const struct bytes *request) {
    size_t limit = strtoul(request->data, NULL, 10);
    size_t path_at = strlen(request->data) + 1;
    int file = path_at < request->size ? open(request->data + path_at, O_RDONLY | O_NOCTTY) : STDIN_FILENO;
    struct bytes content = {0};
    if (file >= 0 && read_up_to(file, limit, &content)) {
        append_frame(answer, DATA, &content);
    } else {
        failure(answer, strerror(errno));
    }
    free(content.data);
    if (file > STDIN_FILENO) {
        close(file);
    }
}

/* NULL if a replay asks for something else than the first run did. */
const struct bytes *files_read(const struct bytes *request) {
    if (!*upcoming) {
        *upcoming = calloc(1, sizeof(struct reading));
        if (!*upcoming) {
            die("cannot allocate memory");
        }
        append(&(*upcoming)->request, request->data, request->size);
        read_into(&(*upcoming)->answer, request);
    }
    struct reading *reading = *upcoming;
    upcoming = &reading->next;
    bool same = reading->request.size == request->size && !memcmp(reading->request.data, request->data, request->size);
    return same ? &reading->answer : NULL;
}

/* The request is a path, then the content. */
const struct bytes *files_write(const struct bytes *request) {
    static struct bytes answer;
    size_t content_at = strlen(request->data) + 1;
    if (content_at > request->size) {
        return NULL;
    }
    int file = open(request->data, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY, 0666);
    if (file < 0) {
        return failure(&answer, strerror(errno));
    }
    bool written = write_all(file, request->data + content_at, request->size - content_at);
    if (close(file) < 0 || !written) {
        return failure(&answer, strerror(errno));
    }
    answer.size = 0;
    append_frame(&answer, DATA, &(struct bytes){0});
    return &answer;
}

const struct bytes *files_refuse(void) {
    static struct bytes answer;
    return failure(&answer, "Permission denied (this cluster belongs to another user, who is not shown your files)");
}
