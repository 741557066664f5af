package org.millrace.model.config;

/**
 * One change to an attribute, such as {@code resources_max.ncpus += 2}.
 *
 * @param value empty for {@code UNSET}
 */
public record Setting(String attribute, Operation operation, String value) {
    public enum Operation {
        SET,
        ADD,
        REMOVE,
        UNSET
    }

    public static Setting set(String attribute, String value) {
        return new Setting(attribute, Operation.SET, value);
    }

    public static Setting unset(String attribute) {
        return new Setting(attribute, Operation.UNSET, "");
    }
}
