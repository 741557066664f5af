package org.millrace.model.resource;

import org.jspecify.annotations.Nullable;

/**
 * A kind of resource.
 *
 * @param flags PBS's letters: h in chunks, n consumed on each vnode, f consumed on the first vnode, q consumed at the
 *     queue and server, r read-only for users, i invisible to users, m sent to hooks on nodes
 * @param provision null unless vnodes are changed to its values
 */
public record ResourceDef(
        String name,
        ValueType type,
        String flags,
        boolean builtIn,
        @Nullable ProvisionOptions provision) {
    public ResourceDef(String name, ValueType type, String flags, boolean builtIn) {
        this(name, type, flags, builtIn, null);
    }

    public boolean isProvisioned() {
        return provision != null;
    }
    /** Belongs in a chunk, as opposed to the whole job. */
    public boolean isHostLevel() {
        return has('h');
    }

    public boolean isConsumedOnNodes() {
        return has('n') || has('f');
    }

    public boolean isConsumable() {
        return isConsumedOnNodes() || has('q');
    }

    public boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }
}
