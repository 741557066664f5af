#include "relay.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 << 10, LARGEST_FRAME = 64 << 20 };

const char *command_name = "millrace-relay";

void die(const char *what) {
    fprintf(stderr, "%s: %s: %s\n", command_name, what, strerror(errno));
    exit(1);
}

static void make_room(struct bytes *in, size_t more) {
    if (in->size + more >= in->capacity) {
        in->capacity = 2 * (in->size + more) + 1;
        in->data = realloc(in->data, in->capacity);
        if (!in->data) {
            die("cannot allocate memory");
        }
    }
    in->data[in->size] = '\0';
}

void append(struct bytes *to, const void *data, size_t size) {
    make_room(to, size);
    if (size > 0) {
        memcpy(to->data + to->size, data, size);
    }
    to->size += size;
    to->data[to->size] = '\0';
}

void append_field(struct bytes *to, const char *text) {
    append(to, text, strlen(text) + 1);
}

void append_frame(struct bytes *to, char type, const struct bytes *payload) {
    uint32_t size = htonl((uint32_t)payload->size);
    append(to, &type, 1);
    append(to, &size, sizeof size);
    append(to, payload->data, payload->size);
}

size_t frame_size(const char *header) {
    uint32_t size;
    memcpy(&size, header + 1, sizeof size);
    return ntohl(size);
}

/* The caller's streams may have been left non-blocking. A socket's EAGAIN is its timeout, and is final. */
static bool worth_retrying(int fd, short event) {
    struct pollfd stream = {.fd = fd, .events = event};
    return errno == EINTR || (errno == EAGAIN && fd <= STDERR_FILENO && poll(&stream, 1, -1) > 0);
}

/* Replaces the buffer's content with what comes before the end of input or the limit. */
bool read_up_to(int fd, size_t limit, struct bytes *to) {
    to->size = 0;
    make_room(to, 0);
    while (to->size < limit) {
        size_t wanted = limit - to->size < BLOCK_BYTES ? limit - to->size : BLOCK_BYTES;
        make_room(to, wanted);
        ssize_t got = read(fd, to->data + to->size, wanted);
        if (got == 0) {
            break;
        }
        if (got < 0 && !worth_retrying(fd, POLLIN)) {
            return false;
        }
        to->size += got > 0 ? (size_t)got : 0;
        to->data[to->size] = '\0';
    }
    return true;
}

bool write_all(int fd, const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, data + done, size - done);
        if (written < 0 && !worth_retrying(fd, POLLOUT)) {
            return false;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* Unlike write, this raises no SIGPIPE, which must still end the command when its own output is closed. */
bool send_all(int socket, const struct bytes *message) {
    for (size_t done = 0; done < message->size;) {
        ssize_t sent = send(socket, message->data + done, message->size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool receive_frame(int socket, char *type, struct bytes *payload) {
    if (!read_up_to(socket, FRAME_HEADER, payload) || payload->size < FRAME_HEADER) {
        return false;
    }
    *type = payload->data[0];
    size_t size = frame_size(payload->data);
    return size <= LARGEST_FRAME && read_up_to(socket, size, payload) && payload->size == size;
}
