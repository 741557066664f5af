package org.millrace.schemas.provision;

/** How the provisioning of one vnode ended. */
public enum ProvisionResult {
    READY,
    /** The vnode is out of service. */
    FAILED,
    /** A hook found the request bad, and left the vnode alone. */
    REFUSED,
    /** No hook is left for a resource that must change. */
    NO_HOOK,
    /** The job no longer wants it, or a manager changed the vnode after it was chosen. */
    DROPPED
}
