package org.millrace.server.hook;

import org.millrace.ifl.call.Call;
import org.millrace.schemas.envelope.Screening;

/** A call as its hooks left it, and what its owner is to be told about them. */
public record Screened(Call call, Screening screening) {}
