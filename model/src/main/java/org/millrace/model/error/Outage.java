package org.millrace.model.error;

/** The failure of a request that no server answered, in the words by which workflow tools recognise an outage. */
public final class Outage {
    private Outage() {}

    public static PbsException of(PbsError error, String serverName) {
        String message = "cannot connect to server " + serverName + " (errno=" + PbsError.SYSTEM.code() + ")";
        return new PbsException(error, message, error == PbsError.NO_SERVER ? "" : error.text());
    }
}
