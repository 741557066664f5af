package org.millrace.schemas.provision;

import org.millrace.schemas.envelope.Row;

/** What a node shard stores of provisioning. */
public sealed interface ProvisionRow extends Row permits Provision {}
