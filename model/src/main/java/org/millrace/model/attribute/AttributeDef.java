package org.millrace.model.attribute;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Role;
import org.millrace.model.error.PbsError;
import org.millrace.model.resource.ValueType;

/**
 * One row of an attribute table.
 *
 * @param type of the value; for an attribute that holds resources, each resource has its own
 * @param defaultValue what applies while nothing is set, as canonical text
 * @param setter the least role that may set it; null if it is read-only
 * @param until how long a job's attribute can be set
 * @param onlyWhenNamed left out of a full listing
 */
public record AttributeDef(
        String name,
        ValueType type,
        Shape shape,
        @Nullable String defaultValue,
        Role reader,
        @Nullable Role setter,
        Until until,
        boolean onlyWhenNamed,
        QueueScope queues,
        Allowed allowed,
        String doc) {

    /** What an attribute holds. */
    public enum Shape {
        VALUE,
        /** A value for each resource, named like {@code resources_max.ncpus}. */
        RESOURCES,
        /** {@link EntityLimits} on a count of jobs. */
        LIMITS,
        /** {@link EntityLimits} for each resource, named like {@code max_run_res.ncpus}. */
        RESOURCE_LIMITS,
        /** Text under any name, such as {@code Variable_List.HOME}. */
        VARIABLES,
        /** Text under the numbers from 1, such as {@code Alternative_List.2}. */
        NUMBERED
    }

    /** The last stage of a job's life at which an attribute can be set. */
    public enum Until {
        SUBMISSION,
        WAITING,
        RUNNING
    }

    /** The queues that a queue attribute belongs to. */
    public enum QueueScope {
        ALL,
        EXECUTION,
        ROUTE
    }

    /** A row such as {@code current_NAME} stands for one attribute for each provisioning resource. This is how they start. */
    public Optional<String> familyPrefix() {
        return name.endsWith("_NAME") ? Optional.of(name.substring(0, name.lastIndexOf('_') + 1)) : Optional.empty();
    }

    /** The attribute that such a row stands for, for this resource. */
    AttributeDef forResource(String resource) {
        String member = familyPrefix().orElseThrow() + resource;
        return new AttributeDef(
                member, type, shape, defaultValue, reader, setter, until, onlyWhenNamed, queues, allowed, doc);
    }

    public boolean isReadOnly() {
        return setter == null;
    }

    public boolean holdsResources() {
        return shape == Shape.RESOURCES || shape == Shape.RESOURCE_LIMITS;
    }

    public boolean holdsLimits() {
        return shape == Shape.LIMITS || shape == Shape.RESOURCE_LIMITS;
    }

    public boolean isReadableBy(Role role) {
        return role.includes(reader);
    }

    public boolean isSettableBy(Role role) {
        return setter != null && role.includes(setter);
    }

    /** The one way that this value of a plain attribute is stored and shown. Refuses any that is not allowed. */
    public String canonical(String text) {
        if (text.length() > allowed.longest()) {
            throw PbsError.BAD_VALUE.about(name).advising(name + " takes at most " + allowed.longest() + " characters");
        }
        return Optional.of(text)
                .filter(Allowed::isOneLine)
                .flatMap(type::canonical)
                .flatMap(allowed.check())
                .orElseThrow(() -> PbsError.BAD_VALUE
                        .about(name)
                        .advising(name + " takes " + takes() + ", not " + Allowed.quoted(text)));
    }

    /** What its values look like, in words. */
    public String takes() {
        return allowed.description().isEmpty() ? Allowed.describe(type) : allowed.description();
    }
}
