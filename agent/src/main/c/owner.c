/* Changes between the agent's identity and the job owner's. An agent that is not root runs only its own jobs. */
#include "shepherd.h"

#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void join_groups(void) {
    static gid_t groups[NGROUPS_MAX];
    size_t count = 0;
    for (char **group = values(plan, "group"); *group && count < NGROUPS_MAX; group++) groups[count++] = atoll(*group);
    if (setgroups(count, groups) != 0) give_up("join the groups of", "the owner");
}

/* The real user stays root, so the owner can neither signal nor trace this process. */
void act_as_owner(void) {
    errno = EINVAL;
    if (number(plan, "uid") < 0 || number(plan, "gid") < 0) give_up("read", "the plan");
    umask(number(plan, "umask"));
    if (getuid() != 0) return;
    join_groups();
    if (setegid(number(plan, "gid")) != 0 || seteuid(number(plan, "uid")) != 0) give_up("act as", "the owner");
}

void act_as_agent(void) {
    if (seteuid(getuid()) != 0) give_up("act as", "the agent");
}

/* For good, and with no signal blocked: the last step before running a program. */
void become_owner(void) {
    act_as_agent();
    gid_t gid = number(plan, "gid");
    uid_t uid = number(plan, "uid");
    if (getuid() == 0 && (setresgid(gid, gid, gid) != 0 || setresuid(uid, uid, uid) != 0))
        give_up("become", "the owner");
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Starts one of the agent's own commands as the owner, with its complaints going to the log. */
pid_t start_chore(char **command, int log) {
    pid_t child = fork();
    if (child != 0) return child;
    char *environment[] = {"PATH=/usr/local/bin:/usr/bin:/bin", NULL};
    setsid();
    dup2(log, STDERR_FILENO);
    become_owner();
    if (chdir("/") == 0) execve(command[0], command, environment);
    give_up("run", command[0]);
}
