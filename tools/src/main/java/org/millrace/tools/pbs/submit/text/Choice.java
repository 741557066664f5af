package org.millrace.tools.pbs.submit.text;

/**
 * One thing that an option sets.
 *
 * @param name of the attribute, resource or variable; for an option that only steers the command, its letter
 * @param option the option's letter
 * @param written how to quote it back
 */
public record Choice(Target target, String name, String value, String option, String written, Source source) {
    public enum Target {
        ATTRIBUTE,
        RESOURCE,
        VARIABLE,
        /** A variable whose value comes from the caller's environment. */
        INHERITED_VARIABLE,
        COMMAND
    }

    /** Choices with the same key compete. */
    public String key() {
        return (target == Target.INHERITED_VARIABLE ? Target.VARIABLE : target) + " " + name;
    }

    public String quote() {
        return source.quote(written);
    }

    public Refusal illegal(String advice) {
        return new Refusal(Refusal.USAGE, "illegal -" + option + " value", quote(), advice);
    }
}
