package org.millrace.model.error;

import java.util.Arrays;

/** Why a request failed. Numbers and words below 15300 are the ones that PBS clients already know. */
public enum PbsError {
    UNKNOWN_JOB(15001, "Unknown Job Id"),
    UNDEFINED_ATTRIBUTE(15002, "Undefined attribute"),
    READ_ONLY(15003, "Cannot set attribute, read only or insufficient permission"),
    INVALID_REQUEST(15004, "Invalid request"),
    UNKNOWN_REQUEST(15005, "Unknown request"),
    UNAUTHORIZED(15007, "Unauthorized Request"),
    BAD_HOST(15008, "Access from host not allowed, or unknown host"),
    SYSTEM(15010, "System error"),
    INTERNAL(15011, "PBS server internal error"),
    UNKNOWN_SIGNAL(15013, "Unknown/illegal signal name"),
    BAD_VALUE(15014, "Illegal attribute or resource value"),
    MODIFY_WHILE_RUNNING(15015, "Cannot modify attribute while job running"),
    BAD_STATE(15016, "Request invalid for state of job"),
    UNKNOWN_QUEUE(15018, "Unknown queue"),
    BAD_CREDENTIAL(15019, "Invalid credential"),
    QUEUE_NOT_ENABLED(15021, "Queue is not enabled"),
    QUEUE_ACCESS_DENIED(15022, "Access to queue is denied"),
    BAD_USER(15023, "Bad UID for job execution"),
    QUEUE_EXISTS(15025, "Queue already exists"),
    WRONG_QUEUE_TYPE(15026, "Incompatible type"),
    OBJECT_BUSY(15027, "Cannot delete busy object"),
    QUEUE_NAME_TOO_LONG(15028, "Queue name too long"),
    NOT_SUPPORTED(15029, "No support for requested service"),
    QUEUE_INCOMPLETE(15030, "Cannot enable queue, incomplete definition"),
    PROTOCOL(15031, "Batch protocol error"),
    NO_SERVER(15034, "No server to connect to"),
    UNKNOWN_RESOURCE(15035, "Unknown resource"),
    EXCEEDS_LIMITS(15036, "Job violates queue and/or server resource limits"),
    NO_DEFAULT_QUEUE(15037, "No default queue specified"),
    NOT_RERUNNABLE(15038, "job is not rerunnable"),
    ROUTE_REJECTED(15039, "Job rejected by all possible destinations"),
    RESOURCE_UNAVAILABLE(15044, "Resource temporarily unavailable"),
    BAD_GROUP(15045, "Bad GID for job execution"),
    MAX_QUEUED(15046, "Maximum number of jobs already in queue"),
    BAD_DEPENDENCY(15054, "Invalid Job Dependency"),
    DUPLICATE_IN_LIST(15055, "Duplicate entry in list"),
    UNKNOWN_NODE(15062, "Unknown node"),
    NODE_EXISTS(15066, "Node name already exists"),
    RESERVATION_FAILED(15081, "reservation failure"),
    UNKNOWN_RESERVATION(15084, "Unknown Reservation Id"),
    BAD_TIMES(15086, "Bad time specification(s)"),
    BAD_NODE_SPEC(15089, "node(s) specification error"),
    RESERVATION_HOST(15092, "Host machine not authorized to submit reservations"),
    RESERVATION_GROUP(15093, "Requestor's group not authorized to submit reservations"),
    RESERVATION_USER(15094, "Requestor not authorized to make reservations"),
    NO_SCHEDULER(15099, "Could not contact Scheduler"),
    ARRAY_TOO_LARGE(15107, "Array job exceeds server or queue size limit"),
    INVALID_IN_SELECT(15108, "Resource invalid in \"select\" specification"),
    INVALID_BESIDE_SELECT(15109, "\"-lresource=\" cannot be used with \"select\" or \"place\", resource is"),
    NODES_WITH_SELECT(15110, "Cannot be used with select or place"),
    DUPLICATE_RESOURCE(15116, "duplicated resource within a section of a select specification"),
    BAD_FORMULA(15123, "Invalid Formula Format"),
    FORMULA_KEYWORD(15124, "Formula contains invalid keyword"),
    FORMULA_TYPE(15125, "Formula contains a resource of an invalid type"),
    RRULE_YEARLY(15126, "YEARLY recurrence duration cannot exceed 1 year"),
    RRULE_MONTHLY(15127, "MONTHLY recurrence duration cannot exceed 1 month"),
    RRULE_WEEKLY(15128, "WEEKLY recurrence duration cannot exceed 1 week"),
    RRULE_DAILY(15129, "DAILY recurrence duration cannot exceed 24 hours"),
    RRULE_HOURLY(15130, "HOURLY recurrence duration cannot exceed 1 hour"),
    RRULE_MINUTELY(15131, "MINUTELY recurrence duration cannot exceed 1 minute"),
    RRULE_SECONDLY(15132, "SECONDLY recurrence duration cannot exceed 1 second"),
    RRULE_SYNTAX(15133, "Undefined iCalendar syntax"),
    RRULE_ENDLESS(15134, "Undefined iCalendar syntax. A valid COUNT or UNTIL is required"),
    BAD_TIME_ZONE(15135, "Unrecognized PBS_TZID environment variable"),
    HOOK_ERROR(15136, "hook error"),
    JOB_FINISHED(15139, "Job has finished"),
    HISTORY_OFF(15140, "PBS is not configured to maintain job history"),
    ENTITY_COUNT_LIMIT(15142, "Maximum number of jobs already in queue or complex"),
    ENTITY_RESOURCE_LIMIT(15143, "Job would exceed a limit on queued resources"),
    PROVISIONING_ON_SERVER(15145, "Cannot set provisioning attribute on host running PBS server and scheduler"),
    ATTRIBUTE_WHILE_PROVISIONING(15146, "Cannot modify attribute while vnode is provisioning"),
    STATE_WHILE_PROVISIONING(15147, "Cannot change state of provisioning vnode"),
    DELETION_WHILE_PROVISIONING(15148, "Cannot delete vnode if vnode is provisioning"),
    CURRENT_VALUE_UNLISTED(15149, "Current AOE does not match with resources_available.aoe"),
    BAD_PROVISIONING_REQUEST(15155, "Invalid provisioning request in chunk(s)"),
    JOB_RESERVATION_CONFLICT(15156, "job and reservation have conflicting specification"),
    INVALID_NAME(15172, "Invalid object name"),
    RESOURCE_BUSY(15174, "Resource busy"),
    SCRIPT_TOO_LARGE(15175, "jobscript size exceeded the jobscript_max_size"),
    WRONG_RESUME(15177, "Job can not be resumed with the requested resume signal"),
    RESERVATION_NOT_EMPTY(15178, "Reservation not empty"),
    OCCURRENCE_CONFLICT(15179, "Requested time(s) will interfere with a later occurrence"),
    SCHED_EXISTS(15211, "Scheduler already exists"),
    SCHED_NAME_TOO_LONG(15212, "Scheduler name is too long"),
    UNKNOWN_SCHED(15213, "Unknown Scheduler"),
    SCHED_NOT_DELETABLE(15214, "Can not delete Scheduler"),
    SCHED_PRIV_TAKEN(15215, "Another scheduler has same sched_priv directory set"),
    SCHED_LOG_TAKEN(15216, "Another scheduler has same sched_log directory set"),
    PARTITION_ON_ROUTE_QUEUE(15217, "Cannot assign a partition to route queue"),
    ROUTE_QUEUE_WITH_PARTITION(15218, "Route queues are incompatible with the partition attribute"),
    QUEUE_NOT_IN_PARTITION(15219, "Queue is not part of partition for node"),
    PARTITION_NOT_IN_QUEUE(15220, "Partition is not part of queue for node"),
    INVALID_PARTITION(15221, "Invalid partition in queue"),
    NOT_ON_DEFAULT_SCHED(15223, "Operation is not permitted on default scheduler"),
    PARTITION_TAKEN(15224, "Partition is already associated with other scheduler"),
    FORMULA_CONFLICT(15226, "Server's job_sort_formula value is incompatible with sched's"),
    NODE_BUSY(15227, "Node is busy"),
    DEFAULT_PARTITION_NAME(15228, "Default partition name is not allowed"),
    SCHED_CONNECTED(15230, "Scheduler already connected"),
    NOT_AN_ARRAY(15231, "Attribute has to be set on an array job"),
    OUTCOME_UNKNOWN(15300, "Request outcome unknown"),
    UNAVAILABLE(15301, "Server temporarily unavailable"),
    TOO_LARGE(15302, "Request too large"),
    EXPIRED(15303, "Request arrived after its deadline"),
    RATE_LIMITED(15305, "Too many requests"),
    KEY_REUSED(15361, "Idempotency-Key was used for another request"),
    SCHED_LOG_UNUSABLE(15310, "Unable to access scheduler log directory"),
    UNKNOWN_POLICY(15311, "Unknown policy"),
    UNKNOWN_TIME_WINDOW(15312, "Unknown time window"),
    NODE_OUTSIDE_PARTITION(15313, "Node is not in the job's partition"),
    CANNOT_PROVISION(15340, "Vnode cannot be provisioned as requested"),
    TOO_MANY_ALTERNATIVES(15350, "Too many alternatives"),
    OPERATOR_NOT_ALLOWED(15351, "Operator not allowed for resource"),
    HISTORY_GONE(15362, "The event log does not reach back that far"),
    UNSCREENED(15304, "Request has not passed through the hooks");

    private final int code;
    private final String text;

    PbsError(int code, String text) {
        this.code = code;
        this.text = text;
    }

    /** The error with this number. A number from a newer server reads as {@link #INTERNAL}. */
    public static PbsError of(int code) {
        return Arrays.stream(values())
                .filter(error -> error.code == code)
                .findFirst()
                .orElse(INTERNAL);
    }

    public int code() {
        return code;
    }

    public String text() {
        return text;
    }

    /** True if no server answered, as opposed to a server saying no. */
    public boolean isOutage() {
        return this == NO_SERVER || this == OUTCOME_UNKNOWN || this == UNAVAILABLE || this == RATE_LIMITED;
    }

    public PbsException exception() {
        return new PbsException(this, text);
    }

    /** The usual words, followed by the name of what was wrong. */
    public PbsException about(String subject) {
        return new PbsException(this, text + " " + subject);
    }

    /** Other words in place of the usual ones. */
    public PbsException saying(String message) {
        return new PbsException(this, message);
    }
}
