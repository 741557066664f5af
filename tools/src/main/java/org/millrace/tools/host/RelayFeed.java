package org.millrace.tools.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Feed;

/** A feed whose bookmark the relay keeps. */
record RelayFeed(String callId, RelayLink link) implements Feed {
    private static final int LONGEST_BOOKMARK_BYTES = 4 << 20;

    @Override
    public String bookmark() {
        try {
            return new String(link.ask(Frame.RECALL, new byte[0], LONGEST_BOOKMARK_BYTES), UTF_8);
        } catch (IOException relayGone) {
            throw PbsError.NO_SERVER.exception();
        }
    }

    @Override
    public void print(byte[] output, byte[] error, String bookmark) {
        link.queue(Frame.OUTPUT, output);
        link.queue(Frame.ERROR_OUTPUT, error);
        link.send(Frame.BOOKMARK, bookmark.getBytes(UTF_8));
    }

    @Override
    public void detach() {
        link.send(Frame.DETACH);
    }

    @Override
    public boolean wasInterrupted() {
        return link.readFarewell();
    }
}
