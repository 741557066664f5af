/*
 * The relay is every PBS command. It knows no options: it hands its call to a daemon on this machine, which runs the
 * command, and it does for that daemon what only the caller can do: print, and read and write files.
 * Frame.java describes the protocol.
 */
#ifndef RELAY_H
#define RELAY_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>

enum frame_type {
    /* From the relay. */
    HELLO = 'H',
    RESULTS = 'M',
    PING = 'G',
    DATA = 'D',
    FAILURE = 'F',
    INTERRUPTED = 'I',
    /* From the host. */
    OUTPUT = '1',
    ERROR_OUTPUT = '2',
    FLUSH = 'P',
    READ = 'R',
    WRITE = 'W',
    CHANGING = 'C',
    RESULT = 'K',
    OWNS_JOB = 'O',
    WAITING = 'A',
    PROBE = 'N',
    TRY_AGAIN = 'T',
    RUN_YOURSELF = 'J',
    RECALL = 'L',
    BOOKMARK = 'B',
    DETACH = 'Z',
    EXIT = 'X',
};

/* bytes.c: growing buffers, and frames. */

struct bytes {
    char *data; /* A zero byte follows the last, so text can be used as it is. */
    size_t size;
    size_t capacity;
};

extern const char *command_name;

_Noreturn void die(const char *what);
void append(struct bytes *to, const void *data, size_t size);
void append_field(struct bytes *to, const char *text);
void append_frame(struct bytes *to, char type, const struct bytes *payload);
size_t frame_size(const char *header);
bool read_up_to(int fd, size_t limit, struct bytes *to);
bool write_all(int fd, const char *data, size_t size);
bool send_all(int socket, const struct bytes *message);
bool receive_frame(int socket, char *type, struct bytes *payload);

enum { FRAME_HEADER = 5 };

/* home.c: finding the cluster. */

const char *cluster_home(void);
char *in_run_folder(const char *name);
bool home_has(const char *name);
bool read_home_line(const char *name, struct bytes *line);
const char *server_name(void);

/* interrupt.c: for a command that waits for its job. */

void delete_when_interrupted(const struct bytes *id);

/* hosts.c: choosing and reaching a command host. */

struct hosts {
    struct dirent **entries;
    size_t count;
};

struct hosts find_hosts(void);
void forget_hosts(struct hosts *hosts);
int connect_to_host(const char *name, long timeout_seconds);
bool has_input_within(int socket, int milliseconds);
bool is_worth_waiting_for(const char *name, long patience_seconds);
bool may_see_callers_files(int socket);

/* output.c: printing everything once, however often the command is replayed. */

void output_restart(void);
bool output_hold(char type, const struct bytes *text);
bool output_flush(void);
bool output_is_whole(void);
void output_forget(void);

/* feed.c: a command that prints for long, and goes on from a bookmark when it is replayed. */

const struct bytes *feed_recall(int host);
void feed_keep(const struct bytes *bookmark);
void feed_detach(void);

/* files.c: reading and writing with the caller's rights. Each gives the frame to answer with. */

void files_restart(void);
const struct bytes *files_read(const struct bytes *request);
const struct bytes *files_write(const struct bytes *request);
const struct bytes *files_refuse(void);

#endif
