package org.millrace.schemas.pool;

/**
 * A consumable that the server or a queue has a limited amount of.
 *
 * @param queue empty for the server's
 */
public record Pool(String queue, String resource) {
    public static Pool ofServer(String resource) {
        return new Pool("", resource);
    }
}
