import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { manifestFiles } from "../../manifests/files.ts";
import { defineOperator } from "../../operator/define-operator.ts";
import { defineResource } from "../../resource/define-resource.ts";
import { syncFiles } from "./write-manifests.ts";

function filesOf(kind: string, install = {}) {
  const resources = [defineResource({ group: "web.example.com", version: "v1", kind, spec: z.object({}) })];
  return manifestFiles(defineOperator({ name: "web", resources, install })["~definition"]);
}

const files = filesOf("Site", { serviceMonitor: true });

function project() {
  const folder = mkdtempSync(join(tmpdir(), "trimtab-manifests-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  syncFiles(folder, files);
  return { folder, at: (path: string) => join(folder, path) };
}

test("a check names what is changed, missing or left over, and mends nothing", () => {
  const { folder, at } = project();
  expect(syncFiles(folder, files, { check: true })).toEqual([]);
  const check = () => syncFiles(folder, filesOf("Page", { replicas: 3 }), { check: true });
  expect(check).toThrow("config/manager/manager.yaml");
  expect(check).toThrow("docs/reference/web.example.com_pages.md");
  expect(check).toThrow("config/crd/web.example.com_sites.yaml (no longer generated)");
  for (const [path, text] of files) expect(readFileSync(at(path), "utf8")).toBe(text);
});

test("a checkout with CRLF and a byte order mark is up to date, and still counts as generated", () => {
  const { folder, at } = project();
  for (const [path, text] of files) writeFileSync(at(path), `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  expect(syncFiles(folder, files, { check: true })).toEqual([]);
  expect(syncFiles(folder, filesOf("Page"))).toContain("config/prometheus/monitor.yaml (no longer generated)");
});

test("what is no longer generated goes, and the author's files stay, copies of generated ones too", () => {
  const { folder, at } = project();
  cpSync(at("config/default"), at("config/production"), { recursive: true });
  cpSync(at("config/rbac/role.yaml"), at("config/rbac/extra.yaml"));
  writeFileSync(at("docs/reference/notes.md"), "Mine");
  syncFiles(folder, filesOf("Page"));
  const mine = ["config/production/kustomization.yaml", "config/rbac/extra.yaml", "docs/reference/notes.md"];
  const gone = ["config/prometheus", "config/chart/templates/crd/web.example.com_sites.yaml"];
  expect([...mine, ...gone].filter((path) => existsSync(at(path)))).toEqual(mine);
});

test("an author's file in the way stops everything from being written", () => {
  const { folder, at } = project();
  writeFileSync(at("config/manager/manager.yaml"), "# Mine\n");
  expect(() => syncFiles(folder, filesOf("Page"))).toThrow(/Nothing was written.*config\/manager\/manager\.yaml/s);
  expect(readFileSync(at("config/manager/manager.yaml"), "utf8")).toBe("# Mine\n");
  expect(existsSync(at("config/crd/web.example.com_pages.yaml"))).toBe(false);
});
