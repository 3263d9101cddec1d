import { defineOperator } from "trimtab";
import { redisCaches } from "./controller.ts";

export default defineOperator({ name: "rediscache-operator", controllers: [redisCaches] });
