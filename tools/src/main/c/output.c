/*
 * Output is held until the command flushes it, so a listing that is cut short is dropped unseen. What has been printed
 * is remembered by length and hash: a replay must begin with the very same bytes, and only the rest is printed.
 */
#include "relay.h"

#include <stdint.h>
#include <unistd.h>

enum { MOST_HELD_BYTES = 64 << 20 };

struct prefix {
    size_t size;
    uint64_t hash;
};

struct stream {
    int fd;
    struct prefix printed;
    struct prefix this_time;
};

static struct stream out = {.fd = STDOUT_FILENO};
static struct stream err = {.fd = STDERR_FILENO};
static struct bytes held_frames;

static void extend(struct prefix *prefix, const char *text, size_t size) {
    static const uint64_t FNV_PRIME = 0x100000001b3;
    for (size_t i = 0; i < size; i++) {
        prefix->hash = (prefix->hash ^ (unsigned char)text[i]) * FNV_PRIME;
    }
    prefix->size += size;
}

static bool print_new_part(struct stream *stream, const char *text, size_t size) {
    size_t behind = stream->printed.size - stream->this_time.size;
    size_t repeated = behind < size ? behind : size;
    extend(&stream->this_time, text, repeated);
    if (repeated < behind) {
        return true;
    }
    if (stream->this_time.hash != stream->printed.hash) {
        return false;
    }
    if (!write_all(stream->fd, text + repeated, size - repeated) && stream == &out) {
        die("cannot write to standard output");
    }
    extend(&stream->this_time, text + repeated, size - repeated);
    stream->printed = stream->this_time;
    return true;
}

void output_restart(void) {
    held_frames.size = 0;
    out.this_time = err.this_time = (struct prefix){0};
}

/* False, here and below, if the replay contradicts what was printed. */
bool output_flush(void) {
    for (size_t at = 0; at < held_frames.size;) {
        const char *frame = held_frames.data + at;
        if (!print_new_part(frame[0] == OUTPUT ? &out : &err, frame + FRAME_HEADER, frame_size(frame))) {
            return false;
        }
        at += FRAME_HEADER + frame_size(frame);
    }
    held_frames.size = 0;
    return true;
}

bool output_hold(char type, const struct bytes *text) {
    append_frame(&held_frames, type, text);
    return held_frames.size < MOST_HELD_BYTES || output_flush();
}

bool output_is_whole(void) {
    return out.this_time.size == out.printed.size && err.this_time.size == err.printed.size;
}

/* A replay will begin after what has been printed so far. */
void output_forget(void) {
    out.printed = err.printed = (struct prefix){0};
    output_restart();
}
