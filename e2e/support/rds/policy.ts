// Holds the operator to the IAM policy that the manual gives it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../harness/paths.ts";
import { Fault, type Params } from "./moto.ts";

interface Statement {
  readonly Action: string | string[];
  readonly Resource: string | string[];
  readonly Condition?: object;
}

const page = readFileSync(join(ROOT, "docs/operators/database-rds.md"), "utf8");
const policy = /```json\n(.*?)```/s.exec(page)?.[1] ?? "";
/** With the tests' installation, and resources such as `db:test-*`. */
const STATEMENTS: Statement[] = JSON.parse(
  policy.replaceAll("arn:aws:rds:eu-west-1:ACCOUNT:", "").replaceAll("prod-", "test-"),
).Statement;

/** The parameters that name a resource, with its type. */
const RESOURCES = {
  DBInstanceIdentifier: "db",
  TargetDBInstanceIdentifier: "db",
  SourceDbiResourceId: "auto-backup",
  DBSnapshotIdentifier: "snapshot",
  DBSubnetGroupName: "subgrp",
  DBParameterGroupName: "pg",
};

export function authorize(params: Params): void {
  const { Action = "", FinalDBSnapshotIdentifier: final, ResourceName: arn } = params;
  const named = Object.entries(RESOURCES).flatMap(([name, type]) => (params[name] ? [`${type}:${params[name]}`] : []));
  if (arn) named.push(arn.split(":").slice(5).join(":"));
  for (const resource of named.length > 0 ? named : ["*"]) demand(Action, resource);
  if (final) demand("CreateDBSnapshot", `snapshot:${final}`);
}

function demand(action: string, resource: string): void {
  const matches = (pattern: string) =>
    pattern.endsWith("*") ? resource.startsWith(pattern.slice(0, -1)) : resource === pattern;
  // The policy's conditions ask for the owner tag, which groups do not have.
  const isTagged = /^(db|snapshot):/.test(resource);
  const allows = ({ Action, Resource, Condition }: Statement) =>
    [Action].flat().includes(`rds:${action}`) && [Resource].flat().some(matches) && (isTagged || !Condition);
  if (!STATEMENTS.some(allows)) throw denial(action, resource);
}

export function denial(action: string, resource = "*"): Fault {
  return new Fault("AccessDenied", `User is not authorized to perform: rds:${action} on resource: ${resource}`, 403);
}
