package org.millrace.schemas.run;

import java.util.List;
import java.util.SortedMap;

/** What a server does for the hooks that run on one host. */
public interface HookDesk {
    /** The attributes of a vnode that such a hook may set. */
    List<String> SETTABLE = List.of("state", "comment", "resources_available");

    NodeHooks hooks();

    /** The attributes of each object found, by its name. */
    SortedMap<String, SortedMap<String, String>> lookUp(Lookup lookup);

    /**
     * Returns once the changes are stored. One that is refused goes to the server's log.
     *
     * @param changes by vnode of this host, and then by attribute; an empty value unsets
     */
    void changeVnodes(String hook, SortedMap<String, SortedMap<String, String>> changes);
}
