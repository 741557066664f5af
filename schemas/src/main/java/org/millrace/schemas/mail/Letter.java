package org.millrace.schemas.mail;

import java.util.List;

/**
 * One mail about a job or reservation.
 *
 * @param to plain addresses
 * @param subject holds nothing that a user wrote
 * @param lines its body, which may hold any text
 */
public record Letter(List<String> to, String subject, List<String> lines) {}
