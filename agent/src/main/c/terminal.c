/*
 * The first process of an interactive job. It holds the pseudo-terminal, and joins it to the agent through the socket
 * RUN.tty, so that nothing typed or shown touches a disk. When it ends, the kernel hangs the terminal up.
 */
#include "shepherd.h"

#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* A small backlog lets Ctrl-C stop a flood at once. What is left running may write for ever, so the last is bounded. */
enum { BACKLOG_BYTES = 16 << 10, MOST_LAST_READS = 64 };

/* From the agent, which Terminal.java writes. */
static struct {
    uint16_t rows, columns;
    uint8_t count;
    char keys[251];
} block;

static int agent, master;

static _Noreturn void hang_up(void) {
    _exit(128 + SIGHUP);
}

static void await_agent(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s.tty", run_name);
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 || listen(listener, 1) != 0)
        give_up("listen on", address.sun_path);
    record("terminal");
    alert_agent();
    if ((agent = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) < 0) give_up("accept on", address.sun_path);
    close(listener);
    setsockopt(agent, SOL_SOCKET, SO_SNDBUF, &(int){BACKLOG_BYTES}, sizeof(int));
}

static void receive(void) {
    if (recv(agent, &block, sizeof block, MSG_WAITALL) != sizeof block) hang_up();
    ioctl(master, TIOCSWINSZ, &(struct winsize){.ws_row = block.rows, .ws_col = block.columns});
}

static void type(void) {
    ssize_t count = write(master, block.keys, block.count);
    if (count > 0) memmove(block.keys, block.keys + count, block.count -= count);
}

static bool show(void) {
    char text[4096];
    ssize_t count = read(master, text, sizeof text);
    if (count > 0 && write(agent, text, count) != count) hang_up();
    return count > 0;
}

void keep_terminal(void) {
    await_agent();
    act_as_owner();
    master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    int slave = master < 0 || unlockpt(master) != 0 ? -1 : open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (slave < 0) give_up("open", "a terminal");
    act_as_agent();
    /* The shell starts with the right size. */
    receive();
    int children = watch_children(), status;
    pid_t shell = fork();
    if (shell == 0) become_program(slave, slave, slave, NULL);
    if (shell < 0) give_up("start", "a process");
    close(record_fd);
    while (waitpid(shell, &status, WNOHANG) == 0) {
        struct pollfd sources[] = {{master, block.count ? POLLIN | POLLOUT : POLLIN, 0},
                                   {agent, block.count ? 0 : POLLIN, 0},
                                   {children, POLLIN, 0}};
        poll(sources, 3, -1);
        if (sources[0].revents & POLLOUT) type();
        if (sources[0].revents & POLLIN) show();
        if (sources[1].revents) receive();
        if (sources[2].revents) forget_signals(children);
    }
    for (int reads = 0; reads < MOST_LAST_READS && show(); reads++) continue;
    _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}
