/* Finds the cluster's home folder as ClusterHome.java does. */
#include "relay.h"

#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char SYSTEM_HOME[] = "/var/lib/millrace";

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

char *in_run_folder(const char *name) {
    return joined(cluster_home(), "/run/", name);
}

bool home_has(const char *name) {
    char *path = in_run_folder(name);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

bool read_home_line(const char *name, struct bytes *line) {
    char *path = in_run_folder(name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (file < 0) {
        return false;
    }
    bool found = read_up_to(file, 1024, line) && line->size > 0;
    close(file);
    if (found) {
        line->data[strcspn(line->data, "\n")] = '\0';
    }
    return found;
}

const char *server_name(void) {
    static struct bytes name;
    return read_home_line("name", &name) ? name.data : "default";
}
