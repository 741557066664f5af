/* The command hosts of this machine: which of them a call may use, and how to reach one. */
#include "relay.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

static const char SOCKET_SUFFIX[] = ".commands";
static const char SEPARATORS[] = ", ";

static bool is_listed(const char *list, const char *host, const char *port) {
    size_t host_size = strlen(host);
    for (const char *item = list; *(item += strspn(item, SEPARATORS));) {
        size_t size = strcspn(item, SEPARATORS);
        if (size == host_size + 1 + strlen(port) && strncasecmp(item, host, host_size) == 0 && item[host_size] == ':'
                && strncmp(item + host_size + 1, port, strlen(port)) == 0) {
            return true;
        }
        item += size;
    }
    return false;
}

/* As ServerChoice.java decides. An agent is always usable, since it applies the list to the servers that it calls. */
static bool is_chosen(const char *socket_name) {
    const char *list = getenv("PBS_SERVER_INSTANCES");
    char port[6];
    if (!list || !list[strspn(list, SEPARATORS)] || sscanf(socket_name, "server-%5[0-9]", port) != 1) {
        return true;
    }
    char file[32];
    snprintf(file, sizeof file, "server-%s.id", port);
    static struct bytes id;
    if (!read_home_line(file, &id)) {
        return false;
    }
    id.data[strcspn(id.data, ":")] = '\0';
    return is_listed(list, id.data, port) || is_listed(list, "localhost", port) || is_listed(list, "127.0.0.1", port);
}

static int is_usable(const struct dirent *entry) {
    const char *suffix = strrchr(entry->d_name, '.');
    return suffix && strcmp(suffix, SOCKET_SUFFIX) == 0 && is_chosen(entry->d_name);
}

struct hosts find_hosts(void) {
    struct hosts hosts = {0};
    char *folder = in_run_folder("");
    int count = scandir(folder, &hosts.entries, is_usable, alphasort);
    free(folder);
    hosts.count = count < 0 ? 0 : (size_t)count;
    return hosts;
}

void forget_hosts(struct hosts *hosts) {
    for (size_t i = 0; i < hosts->count; i++) {
        free(hosts->entries[i]);
    }
    free(hosts->entries);
}

/* An address holds 108 bytes, so the socket is named by way of an open descriptor, however deep it lies. */
int connect_to_host(const char *name, long timeout_seconds) {
    char *path = in_run_folder(name);
    int file = open(path, O_PATH | O_CLOEXEC);
    free(path);
    if (file < 0) {
        return -1;
    }
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
    int host = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (host < 0) {
        die("cannot make a socket");
    }
    struct timeval timeout = {.tv_sec = timeout_seconds};
    setsockopt(host, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(host, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    if (connect(host, (struct sockaddr *)&address, sizeof address) < 0) {
        close(host);
        host = -1;
    }
    close(file);
    return host;
}

bool has_input_within(int socket, int milliseconds) {
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, milliseconds) != 0;
}

/* Asked on a connection of its own, since the one that carries the call may rightly be silent for long. */
bool is_worth_waiting_for(const char *name, long patience_seconds) {
    static struct bytes frame;
    int host = connect_to_host(name, patience_seconds);
    if (host < 0) {
        return false;
    }
    frame.size = 0;
    append_frame(&frame, PING, &(struct bytes){0});
    char type;
    bool ready = send_all(host, &frame) && receive_frame(host, &type, &frame) && type == PING;
    close(host);
    return ready;
}

bool may_see_callers_files(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && (peer.uid == 0 || peer.uid == geteuid());
}
