package org.millrace.ifl.http;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Status;

/** The statuses of a listing that is still arriving, in the form of {@link Protocol.Found}. Only one is held at a time. */
final class LongListing implements Iterator<Status> {
    private final InputStream body;
    private final JsonParser json;
    private final List<Listing.Missing> missing = new ArrayList<>();

    /** A server writes what is missing before what is found. */
    LongListing(InputStream body) {
        this.body = body;
        try {
            json = Protocol.JSON.createParser(body);
            json.nextToken();
            while (!"found".equals(json.nextFieldName())) {
                if (json.nextToken() == null) {
                    throw new EOFException();
                } else if ("missing".equals(json.currentName())) {
                    missing.addAll(List.of(json.readValueAs(Listing.Missing[].class)));
                } else {
                    json.skipChildren();
                }
            }
            json.nextToken();
            json.nextToken();
        } catch (IOException failure) {
            throw brokenOff();
        }
    }

    List<Listing.Missing> missing() {
        return missing;
    }

    @Override
    public boolean hasNext() {
        return json.currentToken() == JsonToken.START_OBJECT;
    }

    @Override
    public Status next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        try {
            Status status = json.readValueAs(Status.class);
            if (json.nextToken() == JsonToken.END_ARRAY) {
                // Reading on to the end frees the connection.
                while (json.nextToken() != null) {
                    json.skipChildren();
                }
            }
            return status;
        } catch (IOException failure) {
            throw brokenOff();
        }
    }

    boolean isClosed() {
        return json.isClosed();
    }

    /** Gives up its connection. Any thread may call it. */
    void close() {
        try {
            body.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static PbsException brokenOff() {
        return PbsError.UNAVAILABLE.exception().advising("the listing broke off before its end");
    }
}
