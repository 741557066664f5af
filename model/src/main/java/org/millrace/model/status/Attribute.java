package org.millrace.model.status;

import org.millrace.model.resource.ValueType;

/**
 * One attribute of an object. Parts of a compound attribute are separate, named like {@code Resource_List.ncpus} or
 * {@code Variable_List.HOME}.
 */
public record Attribute(String name, String value, ValueType type) {}
