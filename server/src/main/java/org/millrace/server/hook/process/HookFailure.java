package org.millrace.server.hook.process;

/** A hook that gave no verdict. The message is for the admin. */
public final class HookFailure extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean alarm;

    private HookFailure(String cause, boolean alarm) {
        super(cause, null, false, false);
        this.alarm = alarm;
    }

    public static HookFailure because(String cause) {
        return new HookFailure(cause, false);
    }

    static HookFailure alarm(long seconds) {
        return new HookFailure("it was stopped after " + seconds + " seconds", true);
    }

    public boolean isAlarm() {
        return alarm;
    }
}
