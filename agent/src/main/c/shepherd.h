/*
 * The shepherd runs one job and outlives the agent. It holds no policy: the agent writes what to do into the run's
 * plan and orders, and the shepherd appends what happened to the run's record. docs/agent.md describes the files.
 */
#ifndef SHEPHERD_H
#define SHEPHERD_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* How the spawner wakes a shepherd. Neither does anything to a process that does not expect it. */
enum { ORDERS_SIGNAL = SIGURG, END_SIGNAL = SIGWINCH };

/* The size of a request to the spawner. */
enum { REQUEST_BYTES = 96 };

/* The content of a file of "key=value" words, each ended by a NUL. A key may repeat. */
struct words {
    char *text;
    size_t size;
};

/* files.c: the files of the one run that this process serves. */
extern const char *run_name;
extern int record_fd, alerts_fd;
extern struct words plan;
int open_run_file(const char *suffix, int flags);
struct words read_words(const char *suffix);
char **values(struct words words, const char *key);
char *value(struct words words, const char *key);
long long number(struct words words, const char *key);
bool record(const char *format, ...) __attribute__((format(printf, 1, 2)));
void alert_agent(void);
_Noreturn void give_up(const char *action, const char *object);

/* owner.c */
void act_as_owner(void);
void act_as_agent(void);
void become_owner(void);
pid_t start_chore(char **command, int log);

/* output.c: a stream is "out" or "err". All of these must be called as the owner. */
int open_stream(const char *stream, bool afresh);
void deliver_stream(const char *stream);
void remove_stream(const char *stream);

/* program.c */
_Noreturn void become_program(int in, int out, int err, char *more_variables);
int exit_status(int wait_status);
int watch_children(void);
void forget_signals(int watch);

/* tasks.c and terminal.c: children of a shepherd that start the owner's programs and carry their streams. */
void start_new_tasks(void);
_Noreturn void keep_terminal(void);

/* tree.c */
bool signal_descendants(pid_t group, int signal_number);
void confine(char **cpus, bool descendants_too);

/* run.c and finish.c: the two things that a child of the spawner may do. */
void run_job(void);
void finish_job(void);

#endif
