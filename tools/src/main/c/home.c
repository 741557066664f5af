/* Finds the cluster's home folder as ClusterHome.java does, and a command host in it. */
#include "relay.h"

#include <dirent.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

static const char SYSTEM_HOME[] = "/var/lib/millrace";
static const char SOCKET_SUFFIX[] = ".commands";

static char *joined(const char *folder, const char *between, const char *name) {
    char *path;
    if (asprintf(&path, "%s%s%s", folder, between, name) < 0) {
        die("cannot allocate memory");
    }
    return path;
}

static const char *find_home(void) {
    const char *named = getenv("MILLRACE_HOME");
    if (named && *named) {
        return named;
    }
    const char *users_home = getenv("HOME");
    if (!users_home) {
        struct passwd *account = getpwuid(getuid());
        users_home = account ? account->pw_dir : "";
    }
    char *own = joined(users_home, "/", ".millrace");
    struct stat status;
    return stat(own, &status) == 0 && S_ISDIR(status.st_mode) ? own : SYSTEM_HOME;
}

const char *cluster_home(void) {
    static const char *home;
    if (!home) {
        home = find_home();
    }
    return home;
}

static char *in_run_folder(const char *name) {
    return joined(cluster_home(), "/run/", name);
}

bool home_has(const char *name) {
    char *path = in_run_folder(name);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

const char *server_name(void) {
    static struct bytes name;
    int file = open(in_run_folder("name"), O_RDONLY | O_CLOEXEC);
    if (file < 0 || !read_up_to(file, 1024, &name) || name.size == 0) {
        return "default";
    }
    name.data[strcspn(name.data, "\n")] = '\0';
    return name.data;
}

static bool is_host_socket(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, SOCKET_SUFFIX) == 0;
}

/* An address holds 108 bytes, so the socket is named by way of an open descriptor, however deep it lies. */
static int connect_in(DIR *folder, const char *name, long timeout_seconds) {
    int file = openat(dirfd(folder), name, O_PATH | O_CLOEXEC);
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

/* The first host that accepts, or -1. */
int connect_to_host(long timeout_seconds) {
    char *path = in_run_folder("");
    DIR *folder = opendir(path);
    free(path);
    if (!folder) {
        return -1;
    }
    int host = -1;
    for (struct dirent *entry; host < 0 && (entry = readdir(folder));) {
        if (is_host_socket(entry->d_name)) {
            host = connect_in(folder, entry->d_name, timeout_seconds);
        }
    }
    closedir(folder);
    return host;
}

bool may_see_callers_files(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && (peer.uid == 0 || peer.uid == geteuid());
}
