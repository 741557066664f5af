package org.millrace.model.request;

import org.jspecify.annotations.Nullable;

/**
 * How a job's chunks are laid on nodes.
 *
 * @param group the resource whose value all the job's vnodes share
 */
public record Place(
        Arrangement arrangement, Sharing sharing, @Nullable String group) {
    public enum Arrangement {
        FREE,
        PACK,
        SCATTER,
        VSCATTER
    }

    public enum Sharing {
        /** Not said, so each vnode's own {@code sharing} decides. */
        DEFAULT,
        SHARED,
        EXCL,
        EXCLHOST
    }
}
