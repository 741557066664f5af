package org.millrace.agent.launch;

import java.util.List;

/**
 * A job's owner as this host knows them.
 *
 * @param gid the group that the job runs in
 * @param groups all of the user's groups
 */
record Account(String user, long uid, long gid, List<Long> groups, String home, String shell) {}
